import { brotliDecompressSync, constants, gunzipSync, inflateRawSync, inflateSync } from 'node:zlib';

/** Bytes as a string with one character for each, so that patterns can be matched against binary data. */
type Bytes = string;
type Decoder = (bytes: Bytes) => Bytes[];

const DEPTH = 4;
const MAX_INFLATED = 8 << 20;
/** How much may be decoded from one message, which bounds the work that a tool can cause. */
const BUDGET = 48 << 20;
const MAX_STREAMS = 64;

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
  return [plain.replaceAll('\\/', '/').replaceAll('\\n', '\n').replace(/=\r\n/g, '').replaceAll('\0', '')];
};

function attempt(inflate: typeof gunzipSync, bytes: Bytes, finishFlush: number = constants.Z_SYNC_FLUSH): Bytes[] {
  try {
    return [asBytes(inflate(asBuffer(bytes), { finishFlush, maxOutputLength: MAX_INFLATED }))];
  } catch {
    return [];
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

/** gzip, zlib and zip entries wherever they begin, as in a multipart upload. Raw deflate and Brotli have no mark. */
const compressed: Decoder = (bytes) => {
  if (!/[\x80-\xff]/.test(bytes)) return [];
  const word = (at: number): number => bytes.charCodeAt(at) + 256 * bytes.charCodeAt(at + 1);
  const gzip = positionsOf(bytes, '\x1f\x8b\x08');
  const zlib = ['x\x01', 'x^', 'x\x9c', 'x\xda'].flatMap((signature) => positionsOf(bytes, signature));
  const zip = positionsOf(bytes, 'PK\x03\x04').map((at) => at + 30 + word(at + 26) + word(at + 28));
  return [
    ...gzip.flatMap((at) => attempt(gunzipSync, bytes.slice(at))),
    ...zlib.flatMap((at) => attempt(inflateSync, bytes.slice(at))),
    // Past a gzip header too, because gunzip refuses a stream that has other bytes after it.
    ...[0, ...zip, ...gzip.map((at) => at + 10)].flatMap((at) => attempt(inflateRawSync, bytes.slice(at))),
    ...attempt(brotliDecompressSync, bytes, constants.BROTLI_OPERATION_FLUSH),
  ];
};

const DECODERS = [compressed, percent, escapes, base64, hex, base32, decimal];
const SHORTEST = 8;

/** The parts of a message, and everything that they decode to, in any order of encodings up to four deep. */
export function decodings(parts: readonly Bytes[]): Bytes[] {
  const seen = new Set(parts);
  let layer = [...seen];
  let budget = BUDGET;
  for (let depth = 0; depth < DEPTH; depth++) {
    const next: Bytes[] = [];
    // Short parts go first, so that padding cannot use up the budget ahead of a secret.
    for (const bytes of layer.sort((a, b) => a.length - b.length)) {
      if (budget < 0) break;
      for (const decoded of DECODERS.flatMap((decode) => decode(bytes))) {
        if (decoded.length < SHORTEST || seen.has(decoded)) continue;
        budget -= decoded.length + 256;
        seen.add(decoded);
        next.push(decoded);
      }
    }
    layer = next;
  }
  return [...seen];
}
