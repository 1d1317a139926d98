import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Authority } from '../../services/sandbox/runner/network/authority.js';
import { Listener } from '../../services/sandbox/runner/network/listener.js';
import { Resolver } from '../../services/sandbox/runner/network/resolver.js';
import { Recorder } from '../../services/sandbox/runner/recorder.js';
import { eventually } from '../harness/eventually.js';
import { damaged } from './damage.js';

const REQUEST = 'POST /a?b=c HTTP/1.1\r\nHost: a.test\r\nContent-Length: 2\r\n\r\n{}';
const OPENINGS = [
  REQUEST,
  'PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\nExpect: 100-continue\r\n\r\n2\r\nab\r\n0\r\n\r\n',
  'GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: a\r\n\r\n\x81\x81abcdx',
  'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0\0\0\x06\x01\x05\0\0\0\x01\x82\x84\x86\x41\x01a',
  `\x16\x03\x01\x00\x2d\x01\x00\x00\x29\x03\x03${'r'.repeat(32)}\x00\x00\x02\xc0\x2b\x01\x00`,
  'EHLO a\r\nMAIL FROM:<a@a.test>\r\nDATA\r\nx\r\n.\r\nSTARTTLS\r\nSTARTTLS\r\n\x16\x03\x01',
];

test("the sandbox's listener survives damaged HTTP, HTTP/2, TLS, WebSocket and mail, and still answers", async () => {
  const recorder = new Recorder();
  const listener = new Listener(recorder, new Resolver(recorder), await Authority.create());
  // Its own port is open only inside the sandbox's network, so this hands it connections from a loopback one.
  const server = createServer((socket) => listener['sniff'](socket, 'a.test')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const send = (opening: string) => connect((server.address() as AddressInfo).port, '127.0.0.1').end(opening, 'latin1');

  const openings = fc.sample(damaged(OPENINGS), { seed: Number(process.env.SEED ?? 1), numRuns: 200 });
  const sockets = openings.map((opening) =>
    send(opening.slice(0, 20_000))
      .on('error', () => undefined)
      .resume(),
  );
  await eventually(() => recorder.pulse >= openings.filter(Boolean).length && listener.pending === 0);
  expect(await text(send(REQUEST))).toMatch(/^HTTP\/1\.1 20\d /);
  for (const socket of sockets) socket.destroy();
  server.close();
});
