import { setTimeout } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { Alert } from '../../../contracts/alert.js';
import type { FeedPage } from '../../../contracts/http/catalog.js';
import type { WatchlistView } from '../../../contracts/http/watchlists.js';
import type { Verdict } from '../../../contracts/verdict.js';
import { toolPath } from '../connection/api-client.js';
import type { ApiClient } from '../connection/api-client.js';
import { runCheck } from '../connection/run-check.js';
import { plain, print, styled } from '../terminal/output.js';
import { headline } from '../terminal/verdict-text.js';
import { BAD_RELEASE, GOOD_RELEASE, PACKAGE } from './releases.js';
import type { Scenery } from './scenery.js';

const TOOL = `npm:${PACKAGE}`;
const PATIENCE_MS = 180_000;

async function until<Found>(what: string, look: () => Promise<Found | undefined> | Found | undefined): Promise<Found> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await look();
    if (found) return found;
    await setTimeout(200);
  }
  throw new Error(`The demo gave up waiting for ${what}. \`stillsafe doctor\` says what works here.`);
}

function act(title: string): void {
  print('', styled('bold', title));
}

function say(...lines: string[]): void {
  print(...lines.map((line) => `   ${plain(line)}`));
}

function sayVerdict({ decision, decision_reason, trust_score, sandbox }: Verdict): void {
  print(`   ${headline(decision, decision_reason)}`);
  say(`Trust ${trust_score}/100. Sandbox: ${sandbox.status.replace('_', ' ')}.`);
}

function sayCertification({ certified_mark, certified, sandbox }: Verdict): void {
  if (certified_mark) return say('Certified: it passes the six checks, and a sandbox run found nothing.');
  const passed = certified.checks.filter((check) => check.passed).length;
  say(`It passes ${passed} of the 6 Certified checks, and has no mark here: ${certified.mark_withheld}.`);
  if (sandbox.status === 'not_run') {
    say(`There is no sandbox, so nothing is run, and what follows rests on the static scan and drift alone.`);
    say(sandbox.detail ?? '`stillsafe doctor` says how to get one.');
  }
}

async function sayRevocation(client: ApiClient, good: Verdict, bad: Verdict): Promise<void> {
  if (!good.certified_mark) {
    act('3. Certification is taken away');
    const failed = bad.certified.checks.filter(({ passed }) => !passed).map(({ id }) => id);
    return say(`There was no mark to revoke. The Certified checks that now fail: ${failed.join(', ')}.`);
  }
  act('3. The mark is revoked');
  const revocation = await until('the revocation', async () =>
    (await client.get<FeedPage>('/v1/feed/certified')).items.find(({ type }) => type === 'revoked'),
  );
  say(`The signed feed says: revoked (${revocation.reason}).`);
}

/** The alerts delivered so far, each checked against its signature. */
function alertsAt({ registry, webhook }: Scenery, secret: string): Alert[] {
  return registry.requests
    .filter(({ path }) => path === new URL(webhook).pathname)
    .map(({ body, headers }) => Alert.parse(new Webhook(secret).verify(body, headers as Record<string, string>)));
}

/** Publishes two releases, and tells what the platform made of them. Every result comes from its api or its webhook. */
export async function playIncident(client: ApiClient, scenery: Scenery): Promise<void> {
  act(`1. You watch ${TOOL}. Its ${GOOD_RELEASE.version} was built in CI, with provenance`);
  const good = await runCheck(client, { target: TOOL });
  sayVerdict(good);
  sayCertification(good);
  const channels = [{ type: 'webhook', url: scenery.webhook }];
  const watchlist = await client.post<WatchlistView>('/v1/watchlists', { name: 'Demo', targets: [TOOL], channels });
  const alerts = (): Alert[] => alertsAt(scenery, watchlist.channels[0]?.secret ?? '');
  await until('the watch to start', () => alerts()[0]);

  act(`2. Someone else publishes ${BAD_RELEASE.version}, with an install hook that steals cloud credentials`);
  scenery.registry.publish(BAD_RELEASE);
  const bad = await until('a verdict on the new release', async () => {
    const verdict = await client.get<Verdict>(toolPath(TOOL));
    return verdict.version === BAD_RELEASE.version && verdict.decision_final ? verdict : undefined;
  });
  sayVerdict(bad);
  say(`Findings: ${[...new Set(bad.findings.map(({ rule }) => rule))].join(', ')}.`);

  await sayRevocation(client, good, bad);

  act('4. Your webhook gets the alert');
  const { type, data } = await until('the alert', () => alerts().find((alert) => alert.type === 'tool.drifted'));
  say(`${type}, with a valid signature: ${data.summary}`, `Last safe version: ${data.tools[0]?.last_safe_version}.`);
}
