/** System-call numbers and the audit code of each supported architecture. */
const ARCHITECTURES: Partial<Record<NodeJS.Architecture, { audit: number; denied: number[] }>> = {
  // In order: ptrace, shmget, msgget, sched_setaffinity, add_key, request_key, keyctl, perf_event_open, seccomp,
  // memfd_create, bpf, userfaultfd, io_uring_setup, openat2.
  x64: { audit: 0xc000003e, denied: [101, 29, 68, 203, 248, 249, 250, 298, 317, 319, 321, 323, 425, 437] },
  arm64: { audit: 0xc00000b7, denied: [117, 194, 186, 122, 217, 218, 219, 241, 277, 279, 280, 282, 425, 437] },
};

const LOAD = 0x20;
const JUMP_IF_EQUAL = 0x15;
const JUMP_IF_AT_LEAST = 0x35;
const RETURN = 0x06;
const ALLOW = 0x7fff0000;
const NO_SUCH_CALL = 0x00050026;
const X32_CALLS = 0x40000000;

/**
 * A BPF program that refuses calls which would hide file access from the trace (io_uring, openat2, a filter of the
 * tool's own), hold memory or CPUs outside the limits, or reach rarely used parts of the kernel.
 */
export function seccompFilter(): Buffer {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) throw new Error(`bubblewrap isolation does not support ${process.arch}.`);
  const { audit, denied } = architecture;
  const program = [
    [LOAD, 0, 0, 4],
    [JUMP_IF_EQUAL, 0, denied.length + 3, audit],
    [LOAD, 0, 0, 0],
    [JUMP_IF_AT_LEAST, denied.length + 1, 0, X32_CALLS],
    ...denied.map((call, index) => [JUMP_IF_EQUAL, denied.length - index, 0, call] as const),
    [RETURN, 0, 0, ALLOW],
    [RETURN, 0, 0, NO_SUCH_CALL],
  ] as const;
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, ifTrue, ifFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.set([ifTrue, ifFalse], index * 8 + 2);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  }
  return bytes;
}
