/** Stands where a URL held a secret. */
const REDACTED = 'REDACTED';

const SECRET_NAME =
  /(key|token|secret|passw(or)?d|pwd|credentials?|signature|bearer|jwt|authorization)$|(^|[^a-z])(auth|sig|pass|pat|code|config)$/i;
const PREFIXED_KEY = /^(sk|pk|rk|fc|tvly|gh[pousr]|github_pat|xox[a-z]|hf|glpat)[-_](?=.*\d)[\w-]{16,}$/;

/** A long unbroken run of mixed letters and digits, which a name made of words never has. */
function looksLikeSecret(text: string): boolean {
  const runs = text.match(/[A-Za-z0-9]{32,}/g) ?? [];
  return PREFIXED_KEY.test(text) || runs.some((run) => /\d/.test(run) && /[a-z]/.test(run) && /[A-Z]/.test(run));
}

/** A server's address as it may be stored and shown. It keeps the place of each secret, and none of the values. */
export function withoutSecrets(address: string | URL): URL {
  const url = new URL(address);
  url.hash = '';
  if (url.username || url.password) [url.username, url.password] = [REDACTED, ''];
  url.pathname = url.pathname.replace(/[^/]+/g, (segment) => (looksLikeSecret(segment) ? REDACTED : segment));
  for (const [name, value] of new URL(address).searchParams) {
    if (SECRET_NAME.test(name) || looksLikeSecret(value)) url.searchParams.set(name, REDACTED);
  }
  return url;
}

export function heldSecret(address: string): boolean {
  return address.includes(REDACTED);
}

/** The address to try with no credential, or null when the secret was part of the path. */
export function anonymousUrl(address: string): URL | null {
  const url = new URL(address);
  url.username = '';
  for (const [name, value] of new URL(address).searchParams) if (value === REDACTED) url.searchParams.delete(name);
  return heldSecret(url.pathname) ? null : url;
}
