import type { ApiClient } from '../connection/api-client.js';
import { withServer } from '../connection/with-server.js';

/** Long enough for the agent's next question, and short enough that other commands can wait for the data folder. */
const IDLE_MS = 20_000;

interface Held {
  readonly client: Promise<ApiClient>;
  release(): Promise<void>;
}

function hold(): Held {
  const letGo = new AbortController();
  const released = new Promise((resolve) => letGo.signal.addEventListener('abort', resolve));
  let closed = Promise.resolve<unknown>(undefined);
  const client = new Promise<ApiClient>((resolve, reject) => {
    closed = withServer((opened) => {
      resolve(opened);
      return released;
    }).catch(reject);
  });
  return {
    client,
    release: async () => {
      letGo.abort();
      await closed;
    },
  };
}

/**
 * An agent keeps its MCP servers running for hours. With no server to ask, this one runs the pipeline itself, and so
 * holds the data folder only while it is being asked things.
 */
export class Lease {
  private held: Held | undefined;
  private users = 0;
  private idle: NodeJS.Timeout | undefined;

  async use<Result>(work: (client: ApiClient) => Promise<Result>): Promise<Result> {
    clearTimeout(this.idle);
    this.users++;
    let temporary = false;
    try {
      const client = await (this.held ??= hold()).client;
      ({ temporary } = client);
      return await work(client);
    } finally {
      if (--this.users === 0) this.idle = setTimeout(() => void this.end(), temporary ? IDLE_MS : 0);
    }
  }

  async end(): Promise<void> {
    const { held } = this;
    this.held = undefined;
    await held?.release();
  }
}
