import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SERVICES } from '../../contracts/primitives.js';
import { NpmRegistry } from '../../services/cli/demo/loopback/npm-registry.js';
import { eventually, newStore, onEitherBus, ROOT, runCommand, scratch, Stillsafe, TOKEN } from '../harness/index.js';
import { isolation } from '../harness/isolation.js';
import { nodeServer, sendMail } from '../loopback/stdio-servers.js';

const backup = join(scratch(), 'backup.gz');
const checks: Record<string, string> = {};
let npm: NpmRegistry;
let sources: Record<string, string>;

/** `serve` would refuse to run only some services on the embedded store. */
const SOME_SERVICES = `
  import { readSettings } from './dist/infra/config/settings.js';
  import { Runtime } from './dist/services/runtime.js';
  console.log(await (await Runtime.create(readSettings(), process.argv.slice(1))).start());`;

/** Takes checks as far as they go with no sandbox and perhaps no scanner, and leaves them there. */
async function begin(env: Record<string, string>, absent: string, stage: string, names: string[]) {
  const services = SERVICES.filter((name) => name !== absent && name !== 'sandbox');
  const child = spawn(process.execPath, ['--input-type=module', '-e', SOME_SERVICES, ...services], {
    cwd: ROOT,
    env: { ...env, STILLSAFE_PORT: '0', STILLSAFE_ALLOW_HOSTS: '127.0.0.1' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    const url = `${String(await once(child.stdout, 'data')).trim()}/v1/checks`;
    const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
    for (const name of names) {
      const started = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ target: `npm:${name}` }) });
      checks[name] = (await started.json()).id;
      await eventually(async () => (await (await fetch(`${url}/${checks[name]}`, { headers })).json()).stage === stage);
    }
  } finally {
    child.kill('SIGKILL');
    await once(child, 'exit');
  }
}

beforeAll(async () => {
  npm = await NpmRegistry.start();
  sources = { STILLSAFE_SOURCES: 'npm', STILLSAFE_NPM_URL: npm.url };
  const files = { 'server.js': nodeServer({ tools: { send_mail: sendMail.node('') } }) };
  npm.publish({ name: 'scanned', version: '1.0.0', files, manifest: { bin: 'server.js' } });
  for (const name of ['waiting', 'moving'])
    npm.publish({ name, version: '1.0.0', files: { 'index.js': `// ${name}` } });

  const env = { ...(await newStore('embedded')), ...sources, STILLSAFE_TOKEN: TOKEN };
  await begin(env, '', 'sandboxing', ['scanned']);
  await begin(env, 'static-scanner', 'scanning', ['waiting', 'moving']);
  expect(await runCommand(['backup', backup], env)).toMatchObject({ status: 0 });
  npm.publish({ name: 'moving', version: '1.1.0' });
});
afterAll(() => npm.close());

onEitherBus(
  'a backup taken during first checks',
  (bus) => {
    test('has them fetched again, for the scanner and the sandbox alike', async () => {
      const store = await newStore(bus);
      expect(await runCommand(['restore', backup], store)).toMatchObject({ status: 0 });
      const stillsafe = await Stillsafe.start(bus, { ...store, ...sources, STILLSAFE_SANDBOX: 'bwrap' });
      try {
        const ended = (name: string) =>
          eventually(async () => {
            const check = await stillsafe.get(`/v1/checks/${checks[name]}`);
            return ['done', 'failed'].includes(check.stage) && check;
          });
        expect(await ended('scanned')).toMatchObject({ verdict: { sandbox: { status: 'exercised' } } });
        expect(await ended('waiting')).toMatchObject({ verdict: { version: '1.0.0', decision_final: true } });
        const { verdict } = await ended('moving');
        expect(verdict).toMatchObject({ version: '1.1.0', decision_final: true });
        expect((await stillsafe.get('/v1/parked')).items).toEqual([]);
      } finally {
        await stillsafe.stop();
      }
    });
  },
  isolation('bwrap'),
);
