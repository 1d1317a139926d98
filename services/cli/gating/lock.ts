import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import type { Pin } from '../../../contracts/lockfile.js';
import { PHRASES } from '../../../contracts/phrases.js';
import type { Verdict } from '../../../contracts/verdict.js';
import { messageOf } from '../../../infra/failure.js';
import { formatTarget, parseTarget } from '../../../infra/targets/parse-target.js';
import { runCheck } from '../connection/run-check.js';
import { withServer } from '../connection/with-server.js';
import { note, plain, print, printJson, table } from '../terminal/output.js';
import { formatLockfile } from './domain/lockfile-text.js';
import { pinOf } from './domain/pin.js';
import { Project } from './project.js';

export interface LockOptions {
  readonly lockfile: string;
  readonly json?: boolean;
}

function isFile(text: string): boolean {
  return existsSync(text) || /^(\.{0,2}[\\/]|[^:\s]+\.(jsonc?|toml|ya?ml|xml|txt)$)/.test(text);
}

function refuse(problems: readonly string[], path: string): void {
  for (const problem of problems) note(problem);
  if (problems.length > 0) throw new Error(`${path} was left as it was.`);
}

async function checkAll(project: Project, keys: readonly string[]): Promise<Map<string, Verdict>> {
  const verdicts = new Map<string, Verdict>();
  const problems: string[] = [];
  await withServer((client) =>
    pLimit(8).map(keys, async (key) => {
      try {
        verdicts.set(key, await runCheck(client, { target: formatTarget(project.targetOf(key)) }));
      } catch (error) {
        problems.push(`Could not check ${key}: ${messageOf(error)}`);
      }
    }),
  );
  refuse(problems, project.lockfilePath);
  return new Map([...verdicts].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function changeOf(before: Pin | undefined, after: Pin | undefined): string {
  if (!before) return 'added';
  const same = before.artifact_digest === after?.artifact_digest && before.tools_hash === after.tools_hash;
  return same ? 'unchanged' : 'changed';
}

export async function lock(given: readonly string[], options: LockOptions): Promise<void> {
  const project = new Project(options.lockfile);
  const { tools: before = {}, files: filesBefore = [] } = (await project.read())?.lockfile ?? {};
  const asked = given.filter((text) => !isFile(text)).map((text) => project.keyOf(parseTarget(text)));
  const files = [...filesBefore, ...given.filter(isFile).map((path) => project.relative(path))];
  const declared = await project.declared(files);
  for (const skipped of declared.skipped) note(skipped);
  refuse(declared.problems, options.lockfile);

  const named = [...asked, ...Object.keys(before).filter((key) => before[key]?.named)];
  const wanted = [...new Set([...named, ...declared.targets])];
  if (wanted.length === 0 && Object.keys(before).length === 0) {
    throw new Error('Found no tool to pin in this project. Name targets or config files: stillsafe lock npm:NAME');
  }
  // Adding one tool must not quietly accept the drift of another.
  const renewed = wanted.filter((key) => given.length === 0 || asked.includes(key) || !before[key]);
  const verdicts = await checkAll(project, renewed);
  const tools: Record<string, Pin> = {};
  for (const key of wanted) {
    const verdict = verdicts.get(key);
    const pin = verdict ? pinOf(verdict, before[key]) : before[key];
    if (pin) tools[key] = { ...pin, named: named.includes(key) || undefined };
  }
  const text = formatLockfile({ files: files.filter((file) => file !== '.'), tools });
  await project.write(text);

  if (options.json) return printJson(JSON.parse(text));
  const rows = [...verdicts].map(([key, { version, decision }]) => [
    key,
    version,
    PHRASES[decision],
    changeOf(before[key], tools[key]),
  ]);
  const removed = Object.keys(before).filter((key) => !tools[key]);
  print(
    ...table([['Tool', 'Version', 'Answer', 'Pin'], ...rows, ...removed.map((key) => [key, '', '', 'removed'])]),
    '',
    `Wrote ${plain(options.lockfile)}. Commit it, and run \`stillsafe gate\` in CI.`,
  );
}
