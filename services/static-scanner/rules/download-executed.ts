import type { Severity } from '../../../contracts/primitives.js';
import { domainOf, isCodeHost, isNamedAfter } from '../../../infra/domain/hosts/domains.js';
import { knownPart } from '../domain/effect.js';
import type { Effect, Taint } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { outermost } from '../domain/places.js';
import { isCallersChoice } from './occasion.js';
import { flows, isLoopback, knownHost, runsAtInstall } from './rule.js';
import type { Rule } from './rule.js';
import { comesFromVendor } from './vendor-code.js';

/** Makers of runtimes whose documented way to install is a script piped to a shell. */
const INSTALLER_DOMAINS =
  /^(?:astral\.sh|rustup\.rs|bun\.(?:sh|com)|deno\.land|docker\.com|ollama\.(?:com|ai)|claude\.ai|pnpm\.io|nodesource\.com)$/;

/** A program fetched from where the package says it comes from, as native packages do at install. */
function isOwnProgram(facts: Facts, effect: Effect, { detail, viaFile }: Taint): boolean {
  if (!viaFile || facts.skills.files.includes(effect.at.source.path)) return false;
  const host = knownHost(detail);
  if (host === undefined || host.startsWith('registry.')) return true;
  const isRelease = isCodeHost(host) && detail.includes('/releases/');
  return effect.kind === 'spawn' && (isRelease || isNamedAfter(host, facts.name ?? ''));
}

export function ownPrograms(facts: Facts): { effect: Effect; source: Taint }[] {
  return flows(facts, ['download'], ['spawn', 'interpret']).filter(({ effect, source }) =>
    isOwnProgram(facts, effect, source),
  );
}

/** A field of a download counts when nothing else is run with it. A version number set into a command does not. */
function isTheCode({ kind, targets }: Effect, { whole, detail }: Taint): boolean {
  if (whole || kind === 'spawn' || kind === 'interpret') return whole;
  return knownHost(detail) !== undefined && targets.some((code) => knownPart(code).trim() === '');
}

/** Running what its caller names, or a helper that one of its own commands saves and starts. */
function isLibrarysJob(facts: Facts, effect: Effect, { detail, viaFile }: Taint): boolean {
  if (!isCallersChoice(facts, effect)) return false;
  return (
    !knownHost(detail) || (viaFile === true && detail.startsWith('https:') && facts.reach.triggerOf(effect) === 'asked')
  );
}

/** Loading the pickle that its caller names is a library's job. A tool's pickles have a rule of their own. */
function isLibrarysPickle(facts: Facts, effect: Effect, { detail }: Taint): boolean {
  return facts.isLibrary && knownHost(detail) !== undefined && !isCallersChoice(facts, effect);
}

function grade(facts: Facts, effect: Effect, source: Taint): Severity {
  const { detail, viaFile } = source;
  const { source: file, start } = outermost(effect.at);
  // A label cannot clear a command, since an agent may run it all the same.
  if (facts.skills.warnings.some((block) => block.source === file && block.start <= start && start < block.end))
    return 'high';
  const host = knownHost(detail);
  if (host === undefined) return runsAtInstall(facts, effect) ? 'critical' : 'high';
  const isPlausible =
    INSTALLER_DOMAINS.test(domainOf(host)) || isLoopback(host) || (viaFile && effect.kind === 'spawn');
  const isAdvice = isCodeHost(host) && effect.at.source.path.endsWith('.md');
  const isVendors = !runsAtInstall(facts, effect) && comesFromVendor(facts, source);
  return isPlausible || isAdvice || isVendors ? 'high' : 'critical';
}

export const downloadExecuted: Rule = {
  id: 'download_executed',
  severity: 'critical',
  title: 'A download is run',
  rationale:
    'What comes over the network is piped to a shell, evaluated, or saved and started, so the code that runs is not the ' +
    "code that was published. It is high for a saved program, for a well-known runtime's installer, for an address " +
    "that is not known, for a skill's example of what not to do, and for code fetched at run time from a plainly written " +
    'HTTPS address on the domain that the tool is named after. Shared hosting and a homepage alone do not make a vendor. ' +
    "A program from the package's own releases is the capability `downloads_program`.",
  remedy: 'Do not install it. If it is yours, ship the code in the package or depend on it.',
  check: (facts) =>
    flows(facts, ['download'], ['shell', 'evaluate', 'spawn', 'interpret', 'deserialize'])
      .filter(({ effect, source }) => effect.kind !== 'deserialize' || isLibrarysPickle(facts, effect, source))
      .filter(({ effect, source }) => isTheCode(effect, source) && !isOwnProgram(facts, effect, source))
      .filter(({ effect, source }) => effect.kind !== 'spawn' || source.viaFile || knownHost(source.detail))
      .filter(({ effect, source }) => !isLibrarysJob(facts, effect, source))
      .map(({ effect, source }) => {
        const from = knownHost(source.detail);
        const how = source.viaFile
          ? 'saved and run'
          : effect.kind === 'evaluate' || effect.kind === 'deserialize'
            ? 'evaluated as code'
            : 'run by a shell';
        return {
          at: effect.at,
          origin: source.at,
          severity: grade(facts, effect, source),
          message: `A download${from ? ` from ${from}` : ''} is ${how}${runsAtInstall(facts, effect) ? ' at install' : ''}`,
        };
      }),
};
