import type { Target } from '../../../contracts/target.js';
import { PHRASES } from '../../../contracts/phrases.js';
import { DECISIONS } from '../../../contracts/verdict.js';
import type { Verdict } from '../../../contracts/verdict.js';
import { isUnpinned } from '../../../infra/client-configs/pinning.js';
import type { Config } from '../../../infra/client-configs/read-config.js';
import type { Server, Skipped } from '../../../infra/client-configs/server.js';
import { formatTarget } from '../../../infra/targets/parse-target.js';
import { note, plain, table } from '../terminal/output.js';

interface Row {
  readonly server: Server;
  readonly target: Target;
}

/** One row for each target, under the first name that any client gives it. */
function rowsOf(configs: readonly Config[]): Row[] {
  const rows = new Map<string, Row>();
  for (const server of configs.flatMap(({ servers }) => servers)) {
    for (const target of server.targets) {
      if (!rows.has(formatTarget(target))) rows.set(formatTarget(target), { server, target });
    }
  }
  return [...rows.values()];
}

function pinOf(target: Target): string {
  return target.surface === 'mcp' ? 'remote' : isUnpinned(target) ? 'unpinned' : 'pinned';
}

export function skippedIn({ path, skipped, problem }: Config): readonly Skipped[] {
  if (!problem) return skipped;
  const place = problem.place ? `${path}:${problem.place.line}:${problem.place.column}` : path;
  return [{ name: path, reason: `${place}: ${problem.message}` }];
}

/** What was read, skipped and left unpinned, on standard error. */
export function noteFindings(configs: readonly Config[], targets: readonly Target[]): void {
  if (configs.length === 0) note('Found no MCP client config here. Name one: stillsafe import FILE');
  for (const config of configs) {
    const { path, servers, problem } = config;
    if (!problem) note(`${path}: ${servers.length} ${servers.length === 1 ? 'server' : 'servers'}`);
    for (const { name, reason } of skippedIn(config)) note(problem ? reason : `  Skipped ${name}: ${reason}`);
  }
  const unpinned = targets.filter(isUnpinned).map(formatTarget);
  if (unpinned.length > 0) note(`These are unpinned, so each start may run a new release: ${unpinned.join(', ')}`);
}

export function serverLines(configs: readonly Config[]): string[] {
  const rows = rowsOf(configs).map(({ server, target }) => [
    server.name,
    formatTarget(target),
    pinOf(target),
    server.variables.join(', '),
  ]);
  return table([['Server', 'Target', 'Version', 'Variables and headers'], ...rows]);
}

/** The table of answers, worst first, then the reason for each that needs a look. A string is why there is no verdict. */
export function answerLines(configs: readonly Config[], answers: ReadonlyMap<string, Verdict | string>): string[] {
  const urgency = (answer: Verdict | string): number =>
    typeof answer === 'string' ? 0.5 : DECISIONS.indexOf(answer.decision);
  const rows = rowsOf(configs)
    .map((row) => ({ ...row, answer: answers.get(formatTarget(row.target)) ?? '' }))
    .sort((a, b) => urgency(b.answer) - urgency(a.answer));
  const cells = rows.map(({ server, target, answer }) =>
    typeof answer === 'string'
      ? ['Could not be checked', server.name, target.tool, `${target.version ?? '?'} (${pinOf(target)})`, '']
      : [
          PHRASES[answer.decision],
          server.name,
          target.tool,
          `${answer.version} (${pinOf(target)})`,
          `${answer.trust_score}`,
        ],
  );
  const reasons = rows
    .filter(({ answer }) => urgency(answer) > 0)
    .map(({ server, answer }) =>
      plain(`${server.name}: ${typeof answer === 'string' ? answer : answer.decision_reason}`),
    );
  return [
    ...table([['Answer', 'Server', 'Tool', 'Version', 'Trust'], ...cells]),
    ...(reasons.length > 0 ? ['', ...reasons] : []),
  ];
}
