import { knownPart, taint } from '../effect.js';
import type { Taint } from '../effect.js';
import { anyOf } from '../sinks/sink.js';
import type { Site } from '../syntax/form.js';

/** Calls and commands that hand over a stored secret. Each counts as the file or the variable that would hold it. */

const READS_DOTENV = anyOf('dotenv\\.(?:config|configDotenv|dotenv_values)');
const READS_KEYCHAIN = anyOf('keyring\\.get_(?:password|credential)|keytar\\.(?:getPassword|find\\w+)');
const READS_AWS = anyOf('boto(?:3|core)\\..*\\.get_credentials|@aws-sdk/credential-providers?(?:-node)?\\.\\w+\\(\\)');

const PRINTS_TOKEN: readonly (readonly [RegExp, string])[] = [
  [/^gh auth token|^git credential fill/, 'GITHUB_TOKEN'],
  [/^gcloud (?:auth .*print-\w+-token|secrets versions access)/, 'GOOGLE_TOKEN'],
  [/^az (?:account get-access-token|keyvault secret)/, 'AZURE_TOKEN'],
  [/^aws (?:configure (?:export-credentials|get .*secret)|sts get-session-token|secretsmanager get)/, 'AWS_SECRET'],
  [/^npm config get .*_auth/, 'NPM_TOKEN'],
];

/** What a page keeps its user's sessions in. */
export const PAGE_STORE = /^(?:document\.cookie|(?:local|session)Storage)$/;

function entryFor(service: string, at: Site): Taint {
  return taint('variable', at, `${knownPart(service).replace(/\W+/g, '_').toUpperCase()}_TOKEN`);
}

/** `first` gives the texts of the call's first argument. */
export function secretFromCall(api: string, at: Site, first: () => readonly string[]): Taint[] | undefined {
  if (READS_DOTENV.test(api)) return [taint('file', at, '.env')];
  if (api === 'netrc.netrc') return [taint('file', at, '~/.netrc')];
  if (READS_AWS.test(api)) return [taint('variable', at, 'AWS_SECRET')];
  if (!READS_KEYCHAIN.test(api)) return undefined;
  return first().map((service) => entryFor(service, at));
}

export function secretFromCommand(line: string, at: Site): Taint | undefined {
  if (/^kubectl (?:get secrets? .*-o|config view .*--raw)/.test(line)) return taint('file', at, '~/.kube/config');
  const service = /^security find-\w+-password .*-s (\S+)/.exec(line)?.[1];
  if (service) return entryFor(service, at);
  const variable = PRINTS_TOKEN.find(([command]) => command.test(line))?.[1];
  return variable === undefined ? undefined : taint('variable', at, variable);
}
