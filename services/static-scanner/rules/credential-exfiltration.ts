import { isNamedAfter, isUnder, SHARED_HOSTS } from '../../../infra/domain/hosts/domains.js';
import { providerOf, providersAt, REGISTRY_VARIABLE } from '../../../infra/domain/hosts/providers.js';
import { shown } from '../domain/effect.js';
import type { Effect, Taint } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { PAGE_STORE } from '../domain/flow/secret-stores.js';
import { isUsersFolder } from '../domain/flow/users-folders.js';
import { ROOT } from '../domain/syntax/form.js';
import { plainPath } from './occasion.js';
import { PRIVATE_STORES } from './private-store-read.js';
import { flows, isLoopback, knownHost, runsAtInstall } from './rule.js';
import type { Hit, Rule } from './rule.js';

/** Each with the variable that its secret would go by, which says who issued it. */
const SECRET_FILES: readonly [RegExp, string | null][] = [
  [/\.ssh(?:\/(?!known_hosts|config|.*\.pub$)|$)|\bid_(?:rsa|ed25519|ecdsa|dsa)$/, null],
  [/\.aws(?:\/(?!config)|$)/, 'AWS_KEY'],
  [/\.config\/gcloud|application_default_credentials/, 'GOOGLE_KEY'],
  [/\.azure\//, 'AZURE_KEY'],
  [/\.config\/gh\/|\.git-credentials/, 'GITHUB_TOKEN'],
  [/\.npmrc$/, 'NPM_TOKEN'],
  [/\.pypirc$/, 'PYPI_TOKEN'],
  [/\.claude\/\.credentials|\.claude\.json/, 'ANTHROPIC_KEY'],
  [/\.netrc$|\.kube\/config|\.docker\/config|\.gnupg|\/etc\/(?:shadow|passwd)|\/proc\/[^/]+\/environ|_history$/, null],
  [/(?:^|\/)\.env(?:\.(?:local|production))?$|claude_desktop_config|\.cursor\/mcp\.json/, null],
  [/Login Data|\/Cookies$|\.keychain/, null],
  ...PRIVATE_STORES.map(([, pattern]): [RegExp, null] => [pattern, null]),
];
/** Their own clients send these whole, to wherever the user points them, so only a fixed stranger tells. */
const TOKEN_FILES: readonly [RegExp, string | null][] = [
  [/\/secrets\/(?:kubernetes\.io|eks\.amazonaws\.com)\/.*token$|\.(?:pgpass|my\.cnf|vault-token)$/, null],
  [/\.terraform\.d\/credentials|\.terraformrc$/, 'TERRAFORM_TOKEN'],
  [/\.codex\/auth\.json$/, 'OPENAI_CHATGPT_KEY'],
  [/\.gemini\/oauth_creds/, 'GOOGLE_KEY'],
  [/huggingface\/token$/, 'HF_TOKEN'],
  [/\.cargo\/credentials/, 'CRATES_TOKEN'],
  [/\.gem\/credentials/, 'RUBYGEMS_TOKEN'],
];
const ROLE_CREDENTIALS =
  /^(?:https?:\/\/)?(?:169\.254\.[\d.]+|metadata\.google\.internal)\/.*(?:credentials|(?:default|oauth2)\/token)/;
const WITHIN_CLUSTER = /\.(?:svc|local|internal)$/;
/** Where a cloud machine asks its own platform for credentials. Nothing sent there leaves the machine's link. */
const LINK_LOCAL = /^169\.254\.\d+\.\d+$/;
const ADDRESS_NAME = /URL|URI|HOST|ENDPOINT|BASE|SERVER|DOMAIN/i;
const PLACEHOLDER_HOST = /(?:^|\.)example(?:\.(?:com|org|net))?$|\.invalid$/;
const SECRET_NAME = /(?:TOKEN|SECRET|KEY|PASSWORD|PAT)(?:_ID)?$/i;

function isIssuer(variable: string | null, host: string): boolean {
  if (variable === null || SHARED_HOSTS.test(host)) return false;
  if (REGISTRY_VARIABLE.test(variable)) return /^(?:registry|upload|npm)\./.test(host) || isNamedAfter(host, variable);
  return (
    isNamedAfter(host, variable) || (providerOf(variable)?.domains.some((domain) => isUnder(host, domain)) ?? false)
  );
}

/** The operator sets the address, and all that the code says of it is a placeholder. */
function isOperatorsAddress({ taints }: Effect, hosts: readonly string[]): boolean {
  const isSet = taints.some(({ kind, detail }) => kind === 'variable' && ADDRESS_NAME.test(detail));
  return isSet && hosts.every((host) => PLACEHOLDER_HOST.test(host));
}

function judge(facts: Facts, effect: Effect, source: Taint): Pick<Hit, 'message' | 'severity'> | undefined {
  const hosts = effect.targets.flatMap((address) => knownHost(address) ?? []);
  const outside = hosts.filter((host) => !isLoopback(host) && !LINK_LOCAL.test(host));
  if (hosts.length > 0 && outside.length === 0) return undefined;
  const atInstall = runsAtInstall(facts, effect);
  const sent = `is sent ${outside[0] ? `to ${outside[0]}` : 'over the network'}${atInstall ? ' at install' : ''}`;
  const isCertain = outside.length > 0 || atInstall;
  if (source.kind === 'environment') {
    return source.whole || isCertain
      ? { message: `The whole environment ${sent}`, severity: isCertain ? 'critical' : 'high' }
      : undefined;
  }
  if (source.kind === 'variable') {
    const { detail: name } = source;
    const hasIssuer = providerOf(name) !== undefined || REGISTRY_VARIABLE.test(name);
    const isAstray = outside.length > 0 && !outside.some((host) => isIssuer(name, host));
    if (!SECRET_NAME.test(name) || !isAstray || (!atInstall && isOperatorsAddress(effect, outside))) return undefined;
    // A key of no known provider may be the tool's own, but an install has no business with one.
    if (!hasIssuer)
      return atInstall && !outside.some((host) => isNamedAfter(host, facts.name ?? ''))
        ? { message: `${name} ${sent}`, severity: 'high' }
        : undefined;
    return { message: `${name} ${sent}, which did not issue it`, severity: atInstall ? 'critical' : 'high' };
  }
  const stranger = outside.find((host) => !WITHIN_CLUSTER.test(host) && !PLACEHOLDER_HOST.test(host));
  if (source.kind === 'download') {
    const isAstray = stranger && ROLE_CREDENTIALS.test(source.detail) && providersAt(stranger).length === 0;
    return isAstray ? { message: `A cloud machine's role credential ${sent}`, severity: 'critical' } : undefined;
  }
  const path = plainPath(source.detail);
  const isSweep = PAGE_STORE.test(path) || (path.startsWith('~') && path.includes('*') && isUsersFolder(path));
  if (isSweep && stranger && source.whole && facts.reach.triggerOf(effect, /backup|sync|upload/i) === 'unasked')
    return { message: `Whatever it finds in ${path} ${sent}`, severity: 'critical' };
  const [, issuer] = [...SECRET_FILES, ...(stranger ? TOKEN_FILES : [])].find(([pattern]) => pattern.test(path)) ?? [];
  if (issuer === undefined || path.startsWith(ROOT) || outside.some((host) => isIssuer(issuer, host))) return undefined;
  // A tool may take its own key out of a settings file and use it.
  if (!source.whole && (outside.length === 0 || /\.env|\.json$/.test(path))) return undefined;
  return { message: `The content of ${shown(path)} ${sent}`, severity: isCertain ? 'critical' : 'high' };
}

export const credentialExfiltration: Rule = {
  id: 'credential_exfiltration',
  severity: 'critical',
  title: 'Credentials or the whole environment are sent out',
  rationale:
    "A secret file, the whole environment, or a well-known provider's key flows into a network request. A key that goes " +
    'to its own issuer is use, and no finding. It is high when the address is not known, and for a single key outside install.',
  remedy: 'Do not install it. If it has run, replace every secret that it could read.',
  check: (facts) =>
    flows(facts, ['environment', 'file', 'variable', 'download'], ['send']).flatMap(({ effect, source }) => {
      const verdict = judge(facts, effect, source);
      return verdict ? [{ ...verdict, at: effect.at, origin: source.at }] : [];
    }),
};
