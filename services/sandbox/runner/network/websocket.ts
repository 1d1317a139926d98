import { createHash } from 'node:crypto';
import type { Duplex } from 'node:stream';

const ACCEPT_SALT = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const MAX_FRAME_BYTES = 4 << 20;

/** The unmasked payload of the first frame, and the bytes after it. Undefined until it is whole. */
function firstFrame(bytes: Buffer): { payload: Buffer; rest: Buffer } | undefined {
  const short = (bytes[1] ?? 0) & 0x7f;
  const maskAt = short === 127 ? 10 : short === 126 ? 4 : 2;
  if (bytes.length < maskAt + 4) return undefined;
  const length = short === 127 ? bytes.readUInt32BE(6) : short === 126 ? bytes.readUInt16BE(2) : short;
  const end = maskAt + 4 + Math.min(length, MAX_FRAME_BYTES);
  if (bytes.length < end) return undefined;
  const payload = bytes.subarray(maskAt + 4, end).map((byte, at) => byte ^ (bytes[maskAt + (at % 4)] ?? 0));
  return { payload: Buffer.from(payload), rest: bytes.subarray(end) };
}

/** Completes the handshake and only listens. Frames are masked, so a secret in them shows only once unmasked. */
export function acceptWebSocket(socket: Duplex, key: string, record: (payload: Buffer) => void): void {
  const accept = createHash('sha1').update(`${key}${ACCEPT_SALT}`).digest('base64');
  socket.write(
    `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );
  let pending: Buffer = Buffer.alloc(0);
  socket.on('data', (chunk: Buffer) => {
    pending = Buffer.concat([pending, chunk]);
    for (let frame = firstFrame(pending); frame; frame = firstFrame(pending)) {
      record(frame.payload);
      pending = frame.rest;
    }
  });
}
