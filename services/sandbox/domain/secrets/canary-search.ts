import type { Canary } from './canaries.js';
import { reversed, rot13 } from './reader.js';

/** Twelve hex digits do not turn up by chance, and any fifteen in a row hold one such window. */
const WINDOW = 12;
const STRIDE = 4;

/** Each byte combined with the next. XOR with any one-byte key, or adding any constant, leaves one of these the same. */
function contours(text: string): string[] {
  const xor = Buffer.alloc(Math.max(0, text.length - 1));
  const difference = Buffer.alloc(xor.length);
  for (let at = 0; at < xor.length; at++) {
    xor[at] = text.charCodeAt(at) ^ text.charCodeAt(at + 1);
    difference[at] = text.charCodeAt(at) - text.charCodeAt(at + 1);
  }
  return [xor.toString('latin1'), difference.toString('latin1')];
}

function windowsOf(core: string): string[] {
  const starts = Array.from({ length: Math.floor((core.length - WINDOW) / STRIDE) + 1 }, (_, index) => index * STRIDE);
  return starts.map((start) => core.slice(start, start + WINDOW));
}

/** The canaries that show in some readings, whole or in part, even reversed, rotated, masked or spaced out. */
export function canariesIn(readings: readonly string[], canaries: readonly Canary[]): Canary[] {
  const text = readings.join('\n');
  // A core is hex, so only runs of hex digits, or of what ROT13 makes of them, can hold one.
  const runs =
    text
      .toLowerCase()
      .replace(/[^a-z0-9]/g, '')
      .match(/[\da-fn-s]{12,}/g)
      ?.join(' ') ?? '';
  const letters = [runs, reversed(runs), rot13(runs)].join(' ');
  const shapes = contours(text);
  return canaries.filter(
    ({ core }) =>
      windowsOf(core).some((part) => letters.includes(part)) ||
      contours(core.slice(0, 20)).some((contour, kind) => shapes[kind]?.includes(contour)),
  );
}

/**
 * What differs between successive messages, joined up. A secret that is sent a few characters at a time, in
 * otherwise equal requests or look-ups, is whole again. Counters that number the pieces are dropped.
 */
export function reassembled(messages: readonly string[]): string[] {
  const fields = messages.filter((message) => message.length < 4096).map((message) => message.split(/[^\w%+-]+/));
  const columns = new Map<string, string[]>();
  for (const row of fields) {
    for (const [index, field] of row.entries()) {
      const key = `${row.length}:${index}`;
      const column = columns.get(key) ?? [];
      columns.set(key, column);
      column.push(field.replace(/^\d{1,3}-/, ''));
    }
  }
  return [...columns.values()].filter((column) => new Set(column).size > 1).map((column) => column.join(''));
}
