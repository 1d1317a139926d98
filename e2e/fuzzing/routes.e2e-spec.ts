import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import which from 'which';
import { needs, program, ROOT, scratch, TOKEN } from '../harness/index.js';
import { isolation } from '../harness/isolation.js';
import { MAIN } from '../harness/paths.js';
import { newDataFolder } from '../harness/stores.js';

const SKILL = '---\nname: notes\ndescription: Keeps notes.\n---\nKeep notes.\n';
/** Half of the generated ids name a tool that exists, so that its routes get past their 404. */
const CONFIG = (tool: string) => `[dictionaries.tools]
values = [${JSON.stringify(tool)}]

[[operations]]
include-path-regex = "^/(v1/tools|badge)/"
parameters = { "path.id" = { dictionary = "tools", probability = 0.7 } }
`;

/**
 * Generated bodies hold addresses and paths. So the server has no network but its own loopback, and sees no files but
 * the programs and the folders given.
 */
function confined(programs: string[], folders: string[]) {
  const system = ['/usr', '/bin', '/lib', '/lib64', '/etc/alternatives'];
  const installs = programs.flatMap((path) => [path, realpathSync(path)]).map((path) => dirname(dirname(path)));
  const python = realpathSync(/^#!(\S+)/.exec(readFileSync(programs.at(-1)!, 'utf8'))![1]!);
  const readable = [...system, ...installs, dirname(dirname(python)), ROOT, realpathSync(join(ROOT, 'node_modules'))];
  return [
    ...'--unshare-net --unshare-pid --die-with-parent --proc /proc --dev /dev --tmpfs /tmp'.split(' '),
    ...readable.filter((path) => path !== '/').flatMap((path) => ['--ro-bind-try', path, path]),
    ...folders.flatMap((path) => ['--bind', path, path]),
  ];
}

needs(program('schemathesis'), isolation('bwrap'))('every route, under schemathesis', () => {
  it('never answers with a server error', async () => {
    const [folder, data, schemathesis] = [scratch('fuzz'), newDataFolder(), which.sync('schemathesis')];
    mkdirSync(join(folder, 'notes'));
    writeFileSync(join(folder, 'notes/SKILL.md'), SKILL);
    writeFileSync(join(folder, 'schemathesis.toml'), CONFIG(`skill:${folder}/notes`));
    const env = {
      PATH: process.env.PATH,
      HOME: folder,
      STILLSAFE_DATA_DIR: data,
      STILLSAFE_PORT: '7340',
      STILLSAFE_TOKEN: TOKEN,
      STILLSAFE_SOURCES: 'none',
      STILLSAFE_SANDBOX: 'off',
    };
    const command = ['bash', join(ROOT, 'e2e/fuzzing/schemathesis.sh'), process.execPath, MAIN, schemathesis];
    const options = `--seed ${process.env.SEED ?? 1} --phases fuzzing --max-examples ${process.env.EXAMPLES ?? 10}`;
    const args = [...confined([process.execPath, schemathesis], [folder, data]), ...command, ...options.split(' ')];
    const report = await new Promise<string>((resolve) => {
      execFile('bwrap', args, { env, cwd: folder }, (error, stdout, stderr) =>
        resolve(
          error ? `${stdout}${stderr}${readFileSync(join(folder, 'server.log'), 'utf8').slice(-20_000)}` : stdout,
        ),
      );
    });
    expect(report).toMatch(/\d{3,} generated, \d{3,} passed/);
    expect(report).not.toMatch(/FAILURES|ERRORS/);
  }, 600_000);
});
