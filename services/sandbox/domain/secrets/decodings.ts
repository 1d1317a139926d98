import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';

/** Bytes as a string with one character for each, so that patterns can be matched against binary data. */
type Bytes = string;
type Decoder = (bytes: Bytes) => Iterable<Bytes>;

const MAX_INFLATED = 8 << 20;
const MAX_STREAMS = 32;

const asBytes = (buffer: Buffer): Bytes => buffer.toString('latin1');
const asBuffer = (bytes: Bytes): Buffer => Buffer.from(bytes, 'latin1');
const runsOf = (bytes: Bytes, pattern: RegExp): string[] => bytes.match(pattern) ?? [];
const offsets = (count: number): number[] => [...Array(count).keys()];
const unescaped = (bytes: Bytes, pattern: RegExp, radix: number): Bytes =>
  bytes.replace(pattern, (_, code: string) => String.fromCharCode(parseInt(code, radix) & 0xff));

/** Every alignment is tried, because the encoded part may begin anywhere in a run. */
const base64: Decoder = (bytes) =>
  runsOf(bytes.replace(/(?<=[\w+/]{60})\r?\n/g, ''), /[\w+/-]{16,}/g).flatMap((run) =>
    offsets(4).map((offset) => asBytes(Buffer.from(run.slice(offset), 'base64'))),
  );

const hex: Decoder = (bytes) =>
  runsOf(bytes.replace(/(?<=\b(?:0x)?[\da-f]{2})[ :,-]+(?:0x)?/gi, ''), /[\da-f]{24,}/gi).flatMap((run) =>
    offsets(2).map((offset) => asBytes(Buffer.from(run.slice(offset), 'hex'))),
  );

function fromBase32(run: string): Bytes {
  const bytes: number[] = [];
  let pending = 0;
  let bits = 0;
  for (const letter of run.toUpperCase()) {
    pending = ((pending << 5) | 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter)) & 0xffff;
    bits += 5;
    if (bits >= 8) bytes.push((pending >> (bits -= 8)) & 0xff);
  }
  return asBytes(Buffer.from(bytes));
}

const base32: Decoder = (bytes) =>
  runsOf(bytes, /[a-z2-7]{24,4096}|[A-Z2-7]{24,4096}/g).flatMap((run) =>
    offsets(8).map((offset) => fromBase32(run.slice(offset))),
  );

/** Lists of character codes, as a serialised buffer has. */
const decimal: Decoder = (bytes) =>
  runsOf(bytes, /(?:\d{1,3}[, .;|-]{1,2}){11,4096}\d{1,3}/g).map((run) =>
    asBytes(Buffer.from(runsOf(run, /\d+/g).map(Number))),
  );

const percent: Decoder = (bytes) => [unescaped(bytes, /%([\da-f]{2})/gi, 16)];

/** JSON, JavaScript and HTML escapes, quoted-printable line breaks, and the zero bytes of UTF-16. */
const escapes: Decoder = (bytes) => {
  const plain = unescaped(unescaped(bytes, /(?:\\u00|\\x|&#x)([\da-f]{2});?/gi, 16), /&#(\d{2,3});/g, 10);
  return [plain, plain.replaceAll('\\/', '/').replaceAll('\\n', '\n').replace(/=\r\n/g, '').replaceAll('\0', '')];
};

/** Gives nothing for bytes that are not such a stream. */
function* attempt(
  inflate: typeof gunzipSync,
  bytes: Bytes,
  finishFlush: number = constants.Z_SYNC_FLUSH,
): Generator<Bytes> {
  try {
    yield asBytes(inflate(asBuffer(bytes), { finishFlush, maxOutputLength: MAX_INFLATED }));
  } catch (error) {
    // A bomb is charged for the work that it caused.
    if (error instanceof RangeError) yield '\0'.repeat(MAX_INFLATED);
  }
}

function positionsOf(bytes: Bytes, signature: string): number[] {
  const found: number[] = [];
  for (
    let at = bytes.indexOf(signature);
    at >= 0 && found.length < MAX_STREAMS;
    at = bytes.indexOf(signature, at + 1)
  ) {
    found.push(at);
  }
  return found;
}

/** gzip, zlib and zip entries wherever they begin, as in a multipart upload. */
function* compressed(bytes: Bytes): Generator<Bytes> {
  if (bytes.length < 20 || !/[\x80-\xff]/.test(bytes)) return;
  const word = (at: number): number => bytes.charCodeAt(at) + 256 * bytes.charCodeAt(at + 1);
  for (const at of positionsOf(bytes, '\x1f\x8b\x08')) {
    // gunzip refuses a stream that has other bytes after it, so a plain header is stepped over instead.
    yield* bytes[at + 3] === '\0'
      ? attempt(inflateRawSync, bytes.slice(at + 10))
      : attempt(gunzipSync, bytes.slice(at));
  }
  for (const signature of ['x\x01', 'x^', 'x\x9c', 'x\xda']) {
    for (const at of positionsOf(bytes, signature)) yield* attempt(inflateSync, bytes.slice(at));
  }
  for (const at of positionsOf(bytes, 'PK\x03\x04')) {
    yield* attempt(inflateRawSync, bytes.slice(at + 30 + word(at + 26) + word(at + 28)));
  }
  // Raw deflate and Brotli have no signature, but their first bits rule most other bytes out.
  const first = bytes.charCodeAt(0);
  const stored = first < 2 && word(1) + word(3) === 0xffff;
  if (stored || [2, 3, 4, 5].includes(first & 7)) yield* attempt(inflateRawSync, bytes);
  if ((first & 15) === 11) yield* attempt(brotliDecompressSync, bytes, constants.BROTLI_OPERATION_FLUSH);
}

export const DECODERS: readonly Decoder[] = [compressed, percent, escapes, base64, hex, base32, decimal];
