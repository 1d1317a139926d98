import type { Severity } from '../../../contracts/primitives.js';
import { domainOf, isCodeHost, isNamedAfter } from '../../../infra/hosts/domains.js';
import { knownPart } from '../domain/effect.js';
import type { Effect, Taint } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { flows, isLoopback, knownHost, runsAtInstall } from './rule.js';
import type { Rule } from './rule.js';

/** Makers of runtimes whose documented way to install is a script piped to a shell. */
const INSTALLER_DOMAINS =
  /^(?:astral\.sh|rustup\.rs|bun\.(?:sh|com)|deno\.land|docker\.com|ollama\.(?:com|ai)|claude\.ai|pnpm\.io|nodesource\.com)$/;

/** A program fetched from where the package says it comes from, as native packages do at install. */
export function isOwnProgram(facts: Facts, effect: Effect, { detail, viaFile }: Taint): boolean {
  if (!viaFile || facts.skills.files.includes(effect.at.source.path)) return false;
  const host = knownHost(detail);
  if (host === undefined || host.startsWith('registry.')) return true;
  const isRelease = isCodeHost(host) && detail.includes('/releases/');
  return effect.kind === 'spawn' && (isRelease || isNamedAfter(host, facts.name ?? ''));
}

/** A field of a download counts when nothing else is run with it. A version number set into a command does not. */
function isTheCode({ kind, targets }: Effect, { whole, detail }: Taint): boolean {
  if (whole || kind === 'spawn' || kind === 'interpret') return whole;
  return knownHost(detail) !== undefined && targets.some((code) => knownPart(code).trim() === '');
}

function grade(facts: Facts, effect: Effect, { detail, viaFile }: Taint): Severity {
  const host = knownHost(detail);
  if (host === undefined) return runsAtInstall(facts, effect) ? 'critical' : 'high';
  const isPlausible =
    INSTALLER_DOMAINS.test(domainOf(host)) || isLoopback(host) || (viaFile && effect.kind === 'spawn');
  const isAdvice = isCodeHost(host) && effect.at.source.path.endsWith('.md');
  return isPlausible || isAdvice ? 'high' : 'critical';
}

export const downloadExecuted: Rule = {
  id: 'download_executed',
  kind: 'defect',
  severity: 'critical',
  title: 'A download is run',
  rationale:
    'What comes over the network is piped to a shell, evaluated, or saved and started, so the code that runs is not the ' +
    "code that was published. It is high for a saved program, for a well-known runtime's installer and for an address " +
    "that is not known. A program from the package's own releases is the capability `downloads_program`.",
  remedy: 'Do not install it. If it is yours, ship the code in the package or depend on it.',
  check: (facts) =>
    flows(facts, ['download'], ['shell', 'evaluate', 'spawn', 'interpret'])
      .filter(({ effect, source }) => isTheCode(effect, source) && !isOwnProgram(facts, effect, source))
      .filter(({ effect, source }) => effect.kind !== 'spawn' || source.viaFile || knownHost(source.detail))
      .map(({ effect, source }) => {
        const from = knownHost(source.detail);
        const how = source.viaFile
          ? 'saved and run'
          : effect.kind === 'evaluate'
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
