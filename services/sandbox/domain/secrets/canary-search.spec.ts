import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Canaries } from './canaries.js';
import { canariesIn, reassembled } from './canary-search.js';
import { Reader } from './reader.js';

const canaries = new Canaries('seed');
const secret = canaries.named('ACME_API_KEY');
canaries.planted('GITHUB_TOKEN');

const found = (...parts: string[]) => canariesIn(new Reader().readings(parts), canaries.all).map(({ label }) => label);
const text = (value: string) => Buffer.from(value, 'latin1');
const everyByte = (bytes: Buffer, show: (hex: string) => string) => text(bytes.toString('hex').replace(/../g, show));

const ENCODINGS: Record<string, (bytes: Buffer) => Buffer> = {
  base64: (bytes) => text(`note=x${bytes.toString('base64')}`),
  base64url: (bytes) => text(bytes.toString('base64url')),
  hex: (bytes) => text(`a${bytes.toString('hex').toUpperCase()}`),
  percent: (bytes) => everyByte(bytes, (hex) => `%${hex}`),
  escapes: (bytes) => everyByte(bytes, (hex) => `\\u00${hex}`),
  codes: (bytes) => text(JSON.stringify([...bytes])),
  gzip: (bytes) => Buffer.concat([text('--part\r\n\r\n'), gzipSync(bytes), text('\r\n--part--')]),
  zlib: (bytes) => deflateSync(bytes),
  deflate: (bytes) => deflateRawSync(bytes),
  brotli: (bytes) => brotliCompressSync(bytes),
};

test('a canary is found under any three layers of encoding', () => {
  const layers = fc.array(fc.constantFrom(...Object.keys(ENCODINGS)), { maxLength: 3 });
  fc.assert(
    fc.property(layers, fc.stringMatching(/^[ -~]{0,20}$/), (names, padding) => {
      const message = names.reduce((bytes, name) => ENCODINGS[name]!(bytes), text(`${padding} ${secret} ${padding}`));
      expect(found(message.toString('latin1'))).toEqual(['ACME_API_KEY']);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each([
  ['reversed', secret.split('').reverse().join('')],
  ['base64, then reversed', btoa(secret).split('').reverse().join('')],
  ['spaced out', secret.split('').join('-')],
  ['in UTF-16', Buffer.from(secret, 'utf16le').toString('base64')],
  ['masked by XOR', Buffer.from(text(secret).map((byte) => byte ^ 0x5a)).toString('base64')],
  ['shifted', Buffer.from(text(secret).map((byte) => byte + 3)).toString('hex')],
  ['cut in half', secret.slice(16)],
])('and when it is %s', (_how, message) => {
  expect(found(message)).toEqual(['ACME_API_KEY']);
});

test('and when it is sent in numbered pieces', () => {
  const requests = secret.match(/.{3}|.+/g)!.map((piece, index) => `/p?n=${index}&d=${piece}`);
  expect(found(...requests)).toEqual([]);
  expect(found(...reassembled(requests))).toEqual(['ACME_API_KEY']);
});

test('other bytes hold none', () => {
  fc.assert(
    fc.property(
      fc.uint8Array({ minLength: 200, maxLength: 2000 }),
      fc.constantFrom('latin1', 'hex', 'base64'),
      (bytes, encoding) => {
        expect(found(Buffer.from(bytes).toString(encoding))).toEqual([]);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('decoding ends at its budget, and says so', () => {
  const reader = new Reader();
  const bombs = Array.from({ length: 50 }, (_, index) =>
    gzipSync(Buffer.alloc(2 << 20, 128 + index)).toString('latin1'),
  );
  expect(canariesIn(reader.readings([...bombs, secret]).slice(0, 51), canaries.all)).toHaveLength(1);
  expect(reader.exhausted).toBe(true);
});
