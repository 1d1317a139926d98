// What Linux says that a process and its descendants use.
import { readdirSync, readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;

/** The fields of /proc/PID/stat after the program's name, or none if the process has just gone. */
function statOf(pid: number) {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ').map(Number);
  } catch {
    return [];
  }
}

export function familyOf(pid: number): number[] {
  const children = readdirSync('/proc')
    .map(Number)
    .filter((other) => other > 0 && statOf(other)[1] === pid);
  return [pid, ...children.flatMap(familyOf)];
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Includes children that have ended. */
export function cpuSeconds(pid: number) {
  return sum(familyOf(pid).flatMap((member) => statOf(member).slice(11, 15))) / TICKS_A_SECOND;
}

export function residentMegabytes(pid: number) {
  return (sum(familyOf(pid).map((member) => statOf(member)[21] ?? 0)) * 4096) / 1e6;
}

/** The most that the process itself has held. */
export function peakMegabytes(pid: number) {
  return Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024);
}
