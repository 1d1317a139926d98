/** How an opcode's argument is laid out: a fixed size, lines of text, or bytes after a length of this many bytes. */
export type Argument = { fixed: number } | { lines: 1 | 2 } | { counted: 1 | 4 | 8 };

export interface Opcode {
  readonly argument: Argument;
  /** What it does beyond moving values whose content does not matter. */
  readonly action: 'plain' | 'text' | 'mark' | 'dup' | 'pop' | 'put' | 'get' | 'memoize' | 'import' | 'stop';
  /** Values taken from the stack, or everything down to the last mark. */
  readonly pops: number | 'mark';
  readonly pushes: 0 | 1;
}

const NONE = { fixed: 0 };
const LINE = { lines: 1 } as const;

type Row = [codes: string, argument: Argument, action: Opcode['action'], pops: Opcode['pops'], pushes: 0 | 1];

/** Protocols 0 to 5, as Python's pickletools module lists them. */
const ROWS: Row[] = [
  ['N])}\x88\x89\x8f\x97', NONE, 'plain', 0, 1],
  ['ILFP', LINE, 'plain', 0, 1],
  ['K', { fixed: 1 }, 'plain', 0, 1],
  ['M', { fixed: 2 }, 'plain', 0, 1],
  ['J', { fixed: 4 }, 'plain', 0, 1],
  ['G', { fixed: 8 }, 'plain', 0, 1],
  ['C\x8a', { counted: 1 }, 'plain', 0, 1],
  ['B\x8b', { counted: 4 }, 'plain', 0, 1],
  ['\x8e\x96', { counted: 8 }, 'plain', 0, 1],
  ['SV', LINE, 'text', 0, 1],
  ['U\x8c', { counted: 1 }, 'text', 0, 1],
  ['TX', { counted: 4 }, 'text', 0, 1],
  ['\x8d', { counted: 8 }, 'text', 0, 1],
  ['Q\x85\x98', NONE, 'plain', 1, 1],
  ['R\x81\x86', NONE, 'plain', 2, 1],
  ['\x87\x92', NONE, 'plain', 3, 1],
  ['ab', NONE, 'plain', 1, 0],
  ['s', NONE, 'plain', 2, 0],
  ['ltdo\x91', NONE, 'plain', 'mark', 1],
  ['eu1\x90', NONE, 'plain', 'mark', 0],
  ['\x80', { fixed: 1 }, 'plain', 0, 0],
  ['\x95', { fixed: 8 }, 'plain', 0, 0],
  ['(', NONE, 'mark', 0, 0],
  ['2', NONE, 'dup', 0, 0],
  ['0', NONE, 'pop', 0, 0],
  ['p', LINE, 'put', 0, 0],
  ['q', { fixed: 1 }, 'put', 0, 0],
  ['r', { fixed: 4 }, 'put', 0, 0],
  ['g', LINE, 'get', 0, 1],
  ['h', { fixed: 1 }, 'get', 0, 1],
  ['j', { fixed: 4 }, 'get', 0, 1],
  ['\x94', NONE, 'memoize', 0, 0],
  ['c', { lines: 2 }, 'import', 0, 1],
  ['i', { lines: 2 }, 'import', 'mark', 1],
  ['\x93', NONE, 'import', 2, 1],
  ['\x82', { fixed: 1 }, 'import', 0, 1],
  ['\x83', { fixed: 2 }, 'import', 0, 1],
  ['\x84', { fixed: 4 }, 'import', 0, 1],
  ['.', NONE, 'stop', 1, 0],
];

export const OPCODES: ReadonlyMap<number, Opcode> = new Map(
  ROWS.flatMap(([codes, argument, action, pops, pushes]) =>
    codes.split('').map((code) => [code.charCodeAt(0), { argument, action, pops, pushes }] as const),
  ),
);
