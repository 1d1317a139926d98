import { rmSync, writeSync } from 'node:fs';
import { Failure, messageOf } from '../../../infra/failure.js';
import { scanTool } from '../domain/scan-tool.js';
import type { ScanReply, ScanRequest } from './protocol.js';
import { readInput } from './read-input.js';

const STDOUT = 1;
const PAUSE = new Int32Array(new SharedArrayBuffer(4));

/** Written synchronously, so that the parent knows which file was open if this process dies. */
function announce(path: string): void {
  for (let line = `${encodeURIComponent(path)}\n`; line !== '';) {
    try {
      line = line.slice(writeSync(STDOUT, line));
    } catch (error) {
      // The pipe does not block, and fills while the parent is busy.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(PAUSE, 0, 0, 5);
    }
  }
}

async function answer({ tool, inputs, avoid }: ScanRequest): Promise<ScanReply> {
  try {
    const parts = [];
    for (const input of inputs) parts.push({ role: input.role, files: await readInput(input, new Map(avoid)) });
    return { scan: scanTool(tool, parts, announce) };
  } catch (error) {
    return { code: error instanceof Failure ? error.code : 'internal', message: messageOf(error) };
  } finally {
    // The parent would, but at several times the cost and on the thread that every service shares.
    for (const { archive } of inputs) if (archive) rmSync(archive.unpackTo, { recursive: true, force: true });
  }
}

process.on('message', (request: ScanRequest) => {
  void answer(request).then((reply) => process.send?.({ reply, residentBytes: process.memoryUsage.rss() }));
});
process.on('disconnect', () => process.exit());
