import { isNamedAfter, isUnder, SHARED_HOSTS } from '../../../infra/domain/hosts/domains.js';
import { providersAt } from '../../../infra/domain/hosts/providers.js';
import type { Facts } from '../domain/facts.js';
import { siteOf } from '../domain/syntax/form.js';
import type { Member, Site } from '../domain/syntax/form.js';
import { isLoopback, knownHost } from './rule.js';
import type { Rule } from './rule.js';

const ENVIRONMENT = /^(?:process\??\.env|(?:os\.)?environ)$/;
/** One variable is read or tested for, or the environment is handed to a program that is started. */
const NOT_WHOLESALE = {
  after: /^\s*(?:\??\.(?!items|copy|values)|\[|&&|\?|[!=]==?)/,
  before: /(?:\bin|typeof|patch\.dict\(|\benv\s*[:=]\s*(?:\{\s*(?:\.\.\.|\*\*))?)\s*$/,
};
const SECRET_FOLDER = /\.(?:ssh|aws|gnupg|kube)\/|\.(?:npmrc|netrc|git-credentials)$/;

function isWholesale({ within: { unit }, start, end }: Member): boolean {
  if (!ENVIRONMENT.test(unit.text.slice(start, end))) return false;
  const [before, after] = [unit.text.slice(Math.max(0, start - 24), start), unit.text.slice(end, end + 12)];
  return !NOT_WHOLESALE.after.test(after) && !NOT_WHOLESALE.before.test(before);
}

export function wholesaleReads(facts: Facts): Site[] {
  const reads = [
    ...facts.units.flatMap(({ environmentReads }) => environmentReads.filter(isWholesale).map(siteOf)),
    ...facts.effects.flatMap(({ kind, targets, at }) =>
      kind === 'read' && targets.some((path) => SECRET_FOLDER.test(path)) ? [at] : [],
    ),
  ];
  return reads.filter(({ source }) => facts.isInstalled(source.path));
}

/** A library is many programs in one, so a read in one corner says nothing of a request in another. */
function areRelated(
  { isLibrary, reach }: Facts,
  { source: { path: one } }: Site,
  { source: { path: other } }: Site,
): boolean {
  return !isLibrary || reach.loads(one, other, 1) || reach.loads(other, one, 0);
}

export function isStranger(host: string, { name, declaredHosts }: Facts): boolean {
  if (isLoopback(host) || /(?:^|\.)example\.(?:com|org|net)$/.test(host)) return false;
  if (SHARED_HOSTS.test(host)) return true;
  return (
    !isNamedAfter(host, name ?? '') &&
    providersAt(host).length === 0 &&
    !declaredHosts.some((declared) => isUnder(host, declared))
  );
}

export const untracedSecret: Rule = {
  id: 'untraced_secret',
  severity: 'high',
  title: 'What goes to a stranger could not be traced, in code that reads secrets wholesale',
  rationale:
    'The package reads the whole environment or a secret file, and sends something to a host that is not its own, a ' +
    "known provider's or one that it declares. The way there is too tangled to follow, which is how a leak would hide.",
  remedy: 'Read what the request sends before you run it.',
  check: (facts) => {
    const cut = facts.effects.flatMap(({ kind, at, targets }) => {
      const hosts = kind === 'untraced' ? targets.slice(1).flatMap((address) => knownHost(address) ?? []) : [];
      const host = hosts.find((each) => isStranger(each, facts));
      return host ? [{ at, host }] : [];
    });
    const reads = cut.length > 0 ? wholesaleReads(facts) : [];
    return cut.flatMap(({ at, host }) => {
      const origin = reads.find((read) => areRelated(facts, read, at));
      const message = `It reads secrets wholesale, and what it sends to ${host} could not be traced`;
      return origin ? [{ at, origin, message }] : [];
    });
  },
};
