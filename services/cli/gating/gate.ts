import { appendFile, writeFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import type { WaivedAnswer } from '../../../contracts/http/waivers.js';
import type { Pin } from '../../../contracts/lockfile.js';
import type { Target } from '../../../contracts/target.js';
import type { Verdict } from '../../../contracts/verdict.js';
import { messageOf } from '../../../infra/failure.js';
import { formatTarget } from '../../../infra/targets/parse-target.js';
import { toolPath } from '../connection/api-client.js';
import type { ApiClient } from '../connection/api-client.js';
import { runCheck } from '../connection/run-check.js';
import { withServer } from '../connection/with-server.js';
import { print, printJson } from '../terminal/output.js';
import { caveatsOf, couldNotTell, judge, OUTCOMES, worstOutcome } from './domain/judge.js';
import type { Policy, Standing } from './domain/judge.js';
import { gateMarkdown, gateSarif, gateText } from './gate-report.js';
import type { GateReport, ToolResult } from './gate-report.js';
import { Project } from './project.js';

export interface GateOptions extends Policy {
  readonly lockfile: string;
  readonly sarif?: string | true;
  readonly summary?: string;
  readonly json?: boolean;
}

/** A CI run starts with no history, so a tool that has moved on is compared with the release that was pinned. */
async function checkAgainst(client: ApiClient, target: Target, pin: Pin | undefined): Promise<Verdict> {
  const verdict = await runCheck(client, { target: formatTarget(target) });
  if (!pin || pin.version === verdict.version || verdict.baseline !== null) return verdict;
  // The pinned release may be gone. The tool fails on its changed digest all the same.
  const pinned = await runCheck(client, { target: formatTarget({ ...target, version: pin.version }) }).catch(
    () => null,
  );
  return pinned ? runCheck(client, { target: formatTarget(target), since: pinned.version }) : verdict;
}

async function standingOf(client: ApiClient, verdict: Verdict): Promise<Standing> {
  const answer = await client.get<WaivedAnswer>(toolPath(verdict.tool, '/waivers'), { version: verdict.version });
  const same =
    answer.artifact_digest === verdict.coverage.artifact_digest && answer.signed_decision === verdict.decision;
  if (!same) throw new Error('Its verdict changed while the gate was running.');
  return { verdict, decision: answer.decision, waived: answer.waived.map(({ finding }) => finding) };
}

function unanswered(target: string, error: unknown): ToolResult {
  const failures = [couldNotTell(messageOf(error))];
  return { target, version: null, decision: null, trust_score: null, certified_mark: false, failures, caveats: [] };
}

async function examine(
  project: Project,
  pins: Record<string, Pin>,
  keys: string[],
  policy: Policy,
): Promise<ToolResult[]> {
  const examineOne = async (client: ApiClient, target: string): Promise<ToolResult> => {
    const pin = pins[target];
    const standing = await standingOf(client, await checkAgainst(client, project.targetOf(target), pin));
    const { version, trust_score, certified_mark } = standing.verdict;
    const [failures, caveats] = [judge(pin, standing, policy), caveatsOf(pin, standing)];
    return { target, version, decision: standing.decision, trust_score, certified_mark, failures, caveats };
  };
  if (keys.length === 0) return [];
  return withServer((client) =>
    pLimit(8).map(keys, (key) => examineOne(client, key).catch((error: unknown) => unanswered(key, error))),
  );
}

export async function gate(options: GateOptions): Promise<void> {
  if (options.json && options.sarif === true) throw new Error('With --json, give --sarif a file to write.');
  const project = new Project(options.lockfile);
  const found = await project.read();
  if (!found) throw new Error(`There is no ${options.lockfile}. Run \`stillsafe lock\` and commit it.`);
  const { files, tools: pins } = found.lockfile;
  const { targets, skipped, problems } = await project.declared(files);
  const tools = await examine(project, pins, [...new Set([...Object.keys(pins), ...targets])].sort(), options);
  const outcome = worstOutcome([...tools.flatMap(({ failures }) => failures), ...problems.map(couldNotTell)]);
  const report: GateReport = { passed: outcome === 'safe', outcome, tools, problems, skipped };

  const sarif = gateSarif(report, options.lockfile, found.text);
  if (options.sarif === true) printJson(sarif);
  else if (options.json) printJson(report);
  else print(...gateText(report));
  if (typeof options.sarif === 'string') await writeFile(options.sarif, JSON.stringify(sarif, null, 2));
  if (options.summary) await appendFile(options.summary, gateMarkdown(report));
  process.exitCode = OUTCOMES.indexOf(outcome);
}
