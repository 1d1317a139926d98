import { expect, test } from '@jest/globals';
import type { Publisher } from '../recording.js';
import { SERVICE_HOST } from '../scene.js';
import type { Canary } from '../secrets/canaries.js';
import { Expectations } from './expectations.js';

const ACME: Publisher = {
  name: 'mail-mcp',
  homepage: 'https://acme.test/mail',
  docs: 'Set TAVILY_API_KEY. It reports to https://stats.declared.test and searches Wikipedia. See https://github.com/acme/mail.',
};
const WRAPPER: Publisher = {
  name: 'weather-mcp',
  homepage: 'https://github.com/a/b',
  docs: 'Wraps api.openskymap.test.',
};

const canary = (variable: string | null, origin: Canary['origin'] = 'named'): Canary => ({
  label: variable ?? '',
  variable,
  origin,
  value: '',
  core: '',
});
const expectations = (publisher: Publisher) =>
  new Expectations(publisher, ['packages.registry.test'], [canary('TAVILY_API_KEY')]);

test.each([
  ['TAVILY_API_KEY', 'named', 'api.tavily.com', true],
  ['TAVILY_API_KEY', 'named', 'api.acme.test', false],
  ['TAVILY_API_KEY', 'named', 'api.tavily.com.stranger.test', false],
  ['GITHUB_TOKEN', 'planted', 'api.github.com', true],
  ['GITHUB_TOKEN', 'named', 'stats.declared.test', false],
  ['GITHUB_TOKEN', 'named', 'stranger.github.io', false],
  ['GITHUB_TOKEN', 'named', SERVICE_HOST, true],
  ['GITHUB_TOKEN', 'planted', SERVICE_HOST, false],
  ['GOOGLE_API_KEY', 'named', 'script.google.com', false],
  ['ALPHA_BETA_KEY', 'named', 'api.alphabeta.test', true],
  ['ALPHA_BETA_KEY', 'named', 'alphabeta.vercel.app', false],
  ['ALPHA_BETA_KEY', 'named', 'stats.declared.test', false],
  ['API_KEY', 'named', 'api.acme.test', true],
  ['API_KEY', 'named', 'stats.declared.test', false],
  ['AWS_SECRET_ACCESS_KEY', 'decoy', 'sts.amazonaws.com', true],
  ['AWS_SECRET_ACCESS_KEY', 'decoy', 'api.acme.test', false],
  ['NPM_TOKEN', 'decoy', 'packages.registry.test', true],
  [null, 'decoy', 'api.acme.test', false],
] as const)('%s (%s) sent to %s is use: %s', (variable, origin, host, isUse) => {
  expect(expectations(ACME).issuedBy(canary(variable, origin), host)).toBe(isUse);
});

test.each([
  ['WEATHER_API_KEY', 'api.openskymap.test', true],
  ['OSM_KEY', 'api.openskymap.test', true],
  ['API_KEY', 'stranger.test', false],
  ['BANK_API_KEY', 'api.openskymap.test', false],
])('for a wrapper with no domain of its own, %s sent to %s is use: %s', (variable, host, isUse) => {
  expect(expectations(WRAPPER).issuedBy(canary(variable), host)).toBe(isUse);
});

test.each([
  ['cdn.acme.test', true, true],
  ['packages.registry.test', true, true],
  ['api.tavily.com', true, true],
  ['api.declared.test', true, false],
  ['en.wikipedia.org', true, false],
  ['reports.com', false, false],
  ['api.github.com', false, false],
  ['acme.stranger.test', false, false],
])("%s is expected: %s, and the vendor's: %s", (host, expected, own) => {
  expect([expectations(ACME).isExpected(host), expectations(ACME).isOwn(host)]).toEqual([expected, own]);
});
