import { group } from 'd3-array';
import type { Scan } from '../../../contracts/evidence/scan.js';
import type { Finding } from '../../../contracts/finding.js';
import { findingOf } from '../../../infra/domain/definitions/inspect.js';
import { CALLER_CHOICES } from '../rules/caller-choices.js';
import { CODE_RULES, LIBRARY_RULES } from '../rules/index.js';
import { obfuscatedCode } from '../rules/obfuscated-code.js';
import { inspectServer } from '../rules/remote/index.js';
import type { Rule } from '../rules/rule.js';
import { coverageOf } from './coverage.js';
import { gatherFacts } from './facts.js';
import type { Announce, Facts, Part } from './facts.js';
import { LIMITS } from './limits.js';
import { notUnderstoodOnServer } from './other-tongues.js';
import type { PackageFile } from './package/file.js';
import { outermost, placeOf } from './places.js';
import { emptyScan, worstFirst } from './report.js';
import { withoutSecrets } from './secret-formats.js';
import type { ScannedTool } from './scanned-tool.js';

const PLACES_PER_CAPABILITY = 5;
const LARGE_FILE = 10_000;

/** lodash has this too, but loading it would add a fifth to the start of each scanner process. */
function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string | null): T[] {
  return [...group(items, keyOf).values()].flatMap((alike) => alike.slice(0, 1));
}

function judge(rule: Rule, facts: Facts): Finding[] {
  const isByFile = rule.kind === 'capability' && rule.id !== 'install_step' && !CALLER_CHOICES.includes(rule);
  const most = CALLER_CHOICES.includes(rule) ? LIMITS.callerChoices : LIMITS.findingsPerRule;
  const hits = rule.check(facts).map((hit) => {
    const site = hit.at && typeof hit.at === 'object' ? outermost(hit.at) : undefined;
    const file = site?.source.path ?? (typeof hit.at === 'string' ? hit.at : null);
    const key = isByFile ? file : `${file} ${site?.start} ${hit.tool ?? ''} ${hit.parameter ?? ''}`;
    const installed = file === null || facts.isInstalled(file);
    return { ...hit, site, file, key, severity: hit.severity ?? rule.severity, installed };
  });
  // Each place gets its first finding before any gets a second, so that the limit hides none.
  const places = group(
    firstOfEach(worstFirst(hits), ({ key }) => key),
    ({ file, site }) => `${file} ${site?.start}`,
  );
  const [firsts, rest] = [
    [...places.values()].flatMap((alike) => alike.slice(0, 1)),
    [...places.values()].flatMap((alike) => alike.slice(1)),
  ];
  return worstFirst([...firsts, ...rest])
    .slice(0, isByFile ? PLACES_PER_CAPABILITY : most)
    .map(({ message, severity, installed, file, site, origin, tool, parameter, sink }) => ({
      ...findingOf(rule, withoutSecrets(message), severity),
      installed,
      file,
      ...(site && placeOf(site)),
      ...(origin && { origin: placeOf(origin) }),
      ...(tool && { tool_name: tool }),
      ...(parameter && { parameter }),
      ...(sink && { sink }),
    }));
}

/** A hundred libraries' small doubts would bury one real finding, so only what would change the answer is kept. */
function judgeLibrary(facts: Facts): Finding[] {
  return LIBRARY_RULES.flatMap((rule) => {
    const found = judge(rule, facts).filter(({ installed }) => installed);
    if (rule.kind === 'capability') return found.slice(0, 1);
    return found.filter(({ severity }) => severity === 'critical' || severity === 'high');
  });
}

/** `shipped` is false for an sdist that has a wheel, which is what users get. */
function scanPart(tool: ScannedTool, part: Part, shipped: boolean, announce: Announce): Scan {
  const gathered = gatherFacts(tool, part, announce);
  const facts: Facts = shipped ? gathered : { ...gathered, name: undefined, steps: [], isInstalled: () => false };
  const found = facts.isLibrary ? judgeLibrary(facts) : CODE_RULES.flatMap((rule) => judge(rule, facts));
  const tools = facts.tools.filter(({ definition, at }) => definition.name !== '' && facts.isInstalled(at.source.path));
  return {
    ...emptyScan(),
    findings: found.filter(({ kind }) => kind === 'defect'),
    capabilities: found.filter(({ kind }) => kind === 'capability'),
    install_steps: facts.steps.map(({ kind, name, command }) => ({ kind, name, command })),
    tools: tools.map(({ definition }) => definition),
    declared_hosts: [...facts.declaredHosts],
    obfuscated_files: found.flatMap(({ rule, file }) => {
      const isLarge = (path: string): boolean =>
        facts.sources.some((source) => source.path === path && source.text.length >= LARGE_FILE);
      return rule === obfuscatedCode.id && file !== null && isLarge(file) ? [file] : [];
    }),
    ...coverageOf(facts, shipped),
  };
}

/** The sdist's files less those that the wheel holds too, which are read once, and less its author's environments. */
function beyond(sdist: Part, wheels: readonly Part[]): Part {
  const inWheel = new Set(wheels.flatMap(({ files }) => files.map(({ path }) => path)));
  const isInWheel = ({ path }: PackageFile): boolean => inWheel.has(path) || inWheel.has(path.replace(/^[^/]+\//, ''));
  const environments = sdist.files.flatMap(({ path }) => /^(.+\/)pyvenv\.cfg$/.exec(path)?.[1] ?? []);
  const own = sdist.files.filter(
    (file) => !isInWheel(file) && !environments.some((folder) => file.path.startsWith(folder)),
  );
  const leftOut = environments.map((path) => ({ path, read: () => ({ problem: 'it holds installed dependencies' }) }));
  return { ...sdist, files: [...own, ...leftOut] };
}

/** Turns a tool's files and definitions into findings. */
export function scanTool(tool: ScannedTool, parts: readonly Part[], announce: Announce): Scan {
  const wheels = parts.filter(({ role }) => role === 'wheel');
  const scans = parts.map((part) => {
    const shipped = part.role !== 'sdist' || wheels.length === 0;
    return scanPart(tool, shipped ? part : beyond(part, wheels), shipped, announce);
  });
  const listed = tool.definitions?.tools ?? [];
  const remote = tool.definitions ? inspectServer(tool.definitions) : [];
  const all = <T>(of: (scan: Scan) => T[]): T[] => firstOfEach(scans.flatMap(of), (item) => JSON.stringify(item));
  return {
    ...emptyScan(),
    findings: worstFirst([...all((scan) => scan.findings), ...remote.filter(({ kind }) => kind === 'defect')]),
    capabilities: worstFirst([
      ...all((scan) => scan.capabilities),
      ...remote.filter(({ kind }) => kind === 'capability'),
    ]),
    install_steps: all((scan) => scan.install_steps),
    tools: firstOfEach([...listed, ...all((scan) => scan.tools)], ({ name }) => name).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    ),
    declared_hosts: all((scan) => scan.declared_hosts).sort(),
    obfuscated_files: all((scan) => scan.obfuscated_files),
    files_read: scans.reduce((sum, scan) => sum + scan.files_read, listed.length),
    modules_read: scans.reduce((sum, scan) => sum + (scan.modules_read ?? 0), listed.length),
    skipped: [...all((scan) => scan.skipped), ...(tool.definitions ? notUnderstoodOnServer(tool.definitions) : [])],
  };
}
