import { runInNewContext } from 'node:vm';
import fc from 'fast-check';

/** Long enough that work which grows with its square outlasts `HANG_MS`, while linear work takes milliseconds. */
const LONG_RUN = 400_000;
const HANG_MS = 20_000;
const PIECES = [
  ...' \t\n\r\0"\'`\\/()[]{}<>@#:;,=.-+*~!0a\xff'.split(''),
  '__proto__',
  'constructor',
  'null',
  '9'.repeat(30),
];

function edited(text: string, [place, length, insert]: [number, number, string]) {
  const at = place % (text.length + 1);
  return text.slice(0, at) + insert + text.slice(at + length);
}

/** A sound sample with parts cut, replaced or added. One in ten also gets a very long run of one piece. */
export function damaged(samples: readonly string[]) {
  const piece = fc.constantFrom(...PIECES);
  const place = fc.nat(Math.max(...samples.map(({ length }) => length)));
  const edits = fc.array(fc.tuple(place, fc.nat(6), fc.oneof(piece, fc.string({ maxLength: 3 }))), { maxLength: 4 });
  const run = fc.tuple(
    place,
    fc.constantFrom(0, 2, 1000),
    piece.map((text) => text.repeat(LONG_RUN / text.length)),
  );
  const runs = fc.oneof({ arbitrary: fc.constant([]), weight: 9 }, { arbitrary: fc.tuple(run), weight: 1 });
  return fc
    .noBias(fc.tuple(fc.constantFrom(...samples), edits, runs))
    .map(([sample, some, long]) => [...some, ...long].reduce(edited, sample));
}

/** Jest's own limit cannot interrupt code that never yields. */
export function unlessItHangs<T>(work: () => T): T {
  return runInNewContext('work()', { work }, { timeout: HANG_MS });
}
