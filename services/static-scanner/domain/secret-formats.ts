import type { Severity } from '../../../contracts/primitives.js';

interface Format {
  readonly name: string;
  readonly pattern: string;
  readonly severity: Severity;
}

const token = (name: string, pattern: string, severity: Severity = 'high'): Format => ({ name, pattern, severity });

/** Line breaks as they are written in a file, in a string, and between strings that are joined. */
const BREAK = '(?:[\\s"\'`+,]|\\\\[rn]){0,40}';

const FORMATS: readonly Format[] = [
  token('A private key', `-----BEGIN (?:[A-Z]+ )?PRIVATE KEY(?: BLOCK)?-----${BREAK}(?:[A-Za-z0-9+/=]{60,}${BREAK})`),
  token('An AWS access key', 'AKIA[A-Z2-7]{16}\\b'),
  token('A GitHub token', 'gh[pousr]_[A-Za-z0-9]{36}\\b|github_pat_\\w{82}\\b'),
  token('A GitLab token', 'glpat-[\\w-]{20,}'),
  token('An npm token', 'npm_[A-Za-z0-9]{36}\\b'),
  token('A PyPI token', 'pypi-AgE[\\w-]{60,}'),
  token('A Slack token', 'xox[bpars]-\\d{8,}-[\\w-]{24,}'),
  token('A Stripe live key', '[sr]k_live_[A-Za-z0-9]{24,}'),
  token('An Anthropic key', 'sk-ant-(?:api|admin)\\d\\d-[\\w-]{80,}'),
  token('An OpenAI key', 'sk-(?:proj-|svcacct-)[\\w-]{48,}|sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20}'),
  token('A Hugging Face token', 'hf_[A-Za-z]{34}\\b'),
  token('A SendGrid key', 'SG\\.[\\w-]{22}\\.[\\w-]{43}'),
  // Google means many of these keys to be public.
  token('A Google API key', 'AIza[\\w-]{35}', 'low'),
];

const ANY_FORMAT = new RegExp(FORMATS.map(({ pattern }) => pattern).join('|'), 'g');
const PLACEHOLDER = /example|placeholder|your|dummy|fake|sample|redacted|x{5}|0{8}|123456|abcdef/i;
const SHOWN = 8;

export interface Secret {
  readonly name: string;
  readonly severity: Severity;
  readonly start: number;
  readonly end: number;
}

function looksRandom(secret: string): boolean {
  const body = secret.replace(/^-----[^-]+-----/, '').slice(0, 80);
  return !PLACEHOLDER.test(body) && new Set(body).size >= Math.min(16, body.length / 2);
}

export function secretsIn(text: string): Secret[] {
  return [...text.matchAll(ANY_FORMAT)].flatMap(({ 0: secret, index }) => {
    const format = FORMATS.find(({ pattern }) => new RegExp(`^(?:${pattern})`).test(secret));
    // The middle of a longer run of such characters is encoded data.
    const isInsideData = !secret.startsWith('-') && /[\w+]/.test(text.charAt(index - 1));
    return format && !isInsideData && looksRandom(secret)
      ? [{ ...format, start: index, end: index + secret.length }]
      : [];
  });
}

/** Verdicts are signed and published, so no excerpt may repeat a secret. Lengths are kept. */
export function withoutSecrets(text: string): string {
  return text.replace(ANY_FORMAT, (secret) => {
    const kept = /^-----[^-]+-----/.exec(secret)?.[0] ?? secret.slice(0, SHOWN);
    return kept.padEnd(secret.length, '*');
  });
}
