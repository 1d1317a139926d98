import { execFile, spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { eventually } from './eventually.js';
import { MAIN } from './paths.js';
import { newStore } from './stores.js';
import type { Bus } from './stores.js';

export type Env = Record<string, string | undefined>;

export const TOKEN = 'test-administrator-token';

/** Nothing outside is contacted, and nothing is run, unless a scenario asks for it. */
const QUIET: Env = {
  STILLSAFE_SOURCES: 'none',
  STILLSAFE_SANDBOX: 'off',
  STILLSAFE_PORT: '0',
  STILLSAFE_TOKEN: TOKEN,
  STILLSAFE_ALLOW_HOSTS: '127.0.0.1',
  STILLSAFE_POLL_CRON: '* * * * * *',
  STILLSAFE_OSV_CRON: '* * * * * *',
};

function environment(env: Env) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(STILLSAFE_|KAFKA_|OTEL_|DATABASE_URL$|npm_|GITHUB_TOKEN$|HF_TOKEN$)/i.test(name),
  );
  return { ...Object.fromEntries(inherited), ...QUIET, ...env };
}

/** Runs one command to its end. */
export function runCommand(args: string[], env: Env = {}, cwd?: string) {
  return new Promise<{
    status: number | null;
    stdout: string;
    stderr: string;
    json: () => ReturnType<typeof JSON.parse>;
  }>((resolve) => {
    const options = { env: environment(env), cwd, maxBuffer: 1 << 28 };
    const child = execFile(process.execPath, [MAIN, ...args], options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr, json: () => JSON.parse(stdout) }),
    );
  });
}

/** One `serve` process. */
export class ServerProcess {
  readonly child: ChildProcess;
  output = '';

  constructor(args: string[], env: Env) {
    this.child = spawn(process.execPath, [MAIN, 'serve', ...args], { env: environment(env) });
    for (const stream of [this.child.stdout!, this.child.stderr!]) {
      stream.on('data', (chunk) => {
        this.output += chunk;
        if (process.env.STILLSAFE_TEST_VERBOSE) process.stderr.write(chunk);
      });
    }
  }

  get exited() {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  /** Waits until it is running, and returns the api's address if it has one. */
  async ready() {
    await eventually(() => this.exited || /Stillsafe is running .*\n/.test(this.output));
    if (this.exited) throw new Error(`The server stopped as it started:\n${this.output}`);
    return /is running at (\S+)/.exec(this.output)?.[1];
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    if (this.exited) return;
    this.child.kill(signal);
    await once(this.child, 'exit');
  }
}

/** A running platform, seen only through its commands and routes. */
export class Stillsafe {
  url = '';
  processes: ServerProcess[] = [];
  private pastOutput = '';

  private constructor(
    readonly env: Env,
    private readonly groups: string[],
  ) {}

  /** `groups` are values for `--services`, one process each. With none, one process runs everything. */
  static async start(bus: Bus, env: Env = {}, groups: string[] = []) {
    const stillsafe = new Stillsafe({ ...(await newStore(bus)), ...env }, groups);
    await stillsafe.restart();
    return stillsafe;
  }

  /** Everything that its processes have printed. */
  get output() {
    return this.pastOutput + this.processes.map(({ output }) => output).join('');
  }

  /** Kills it if it is running, and starts it on the same data. The address changes. */
  async restart(env: Env = {}) {
    await this.kill();
    this.pastOutput = this.output;
    Object.assign(this.env, env);
    const commands = this.groups.length > 0 ? this.groups.map((group) => ['--services', group]) : [[]];
    this.processes = commands.map((args) => new ServerProcess(args, this.env));
    this.url = (await Promise.all(this.processes.map((server) => server.ready()))).find(Boolean) ?? '';
  }

  async kill(signal?: NodeJS.Signals) {
    await Promise.all(this.processes.map((server) => server.kill(signal)));
  }

  /** Kills it and removes its data folder. */
  async stop() {
    await this.kill();
    rmSync(this.env.STILLSAFE_DATA_DIR!, { recursive: true, force: true, maxRetries: 3 });
  }

  run(args: string[], env: Env = {}, cwd?: string) {
    return runCommand(args, { ...this.env, ...env }, cwd);
  }

  /** `token: null` sends none. A JSON reply is parsed. */
  async api(method: string, path: string, body?: unknown, token: string | null = TOKEN) {
    const response = await fetch(this.url + path, {
      method,
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const json = text && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: json ? JSON.parse(text) : text };
  }

  /** The body of a successful GET. */
  async get(path: string) {
    const { status, body } = await this.api('GET', path);
    if (status !== 200) throw new Error(`GET ${path} gave ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  tool(id: string, rest = '') {
    return this.get(`/v1/tools/${encodeURIComponent(id)}${rest}`);
  }

  /** Checks a target over HTTP and returns how that ended: `{ stage, verdict, error }`. */
  async check(target: string, options: { since?: string; rerun?: boolean } = {}) {
    const started = await this.api('POST', '/v1/checks', { target, ...options });
    if (started.status !== 202) throw new Error(`Could not start a check: ${JSON.stringify(started.body)}`);
    return eventually(async () => {
      const status = await this.get(`/v1/checks/${started.body.id}`);
      if (['done', 'failed'].includes(status.stage)) return status;
      throw new Error(`${target} is still ${status.stage}:\n${this.output.slice(-3000)}`);
    });
  }

  /** The final verdict of a check that must succeed. */
  async verdict(target: string, options: { since?: string; rerun?: boolean } = {}) {
    const { verdict, error } = await this.check(target, options);
    if (error) throw new Error(`${target} got no verdict: ${error.message}`);
    return verdict;
  }
}
