import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import type { Browser, Page } from 'playwright-core';
import { slackText } from '../harness/block-kit.js';
import { accessibilityFaults, launchBrowser } from '../harness/browser.js';
import { eventually, needs, program, quickestBus, scratch, TOKEN } from '../harness/index.js';
import { advisory } from '../loopback/osv-bucket.js';
import { WatchingWorld } from '../watching-world.fixture.js';

const RECORD = 'MAL-2030-7';
const VALUE = 'not-a-real-secret-value';
const ODD_NAME = '=1+1 <b id=injected>';
const MAIL = { command: 'npx', args: ['-y', 'mail-mcp'] };

function homeWith(file: string, mcpServers: object) {
  const home = scratch('home');
  mkdirSync(dirname(join(home, file)), { recursive: true });
  writeFileSync(join(home, file), JSON.stringify({ mcpServers }));
  return home;
}

needs(program('chromium'), program('npm'))('the night that a dependency is listed as malicious', () => {
  let world: WatchingWorld;
  let list: Awaited<ReturnType<WatchingWorld['watch']>>;
  let browser: Browser;
  let page: Page;
  let laptop: string;
  const complaints: string[] = [];
  const homes = {
    ana: homeWith('.config/Claude/claude_desktop_config.json', {
      mail: { ...MAIL, env: { POSTMARK_TOKEN: VALUE, LOG_LEVEL: 'info' } },
      scripts: { command: './own-server', env: { GITHUB_TOKEN: VALUE, EDITOR: 'vi' } },
    }),
    bo: homeWith('.cursor/mcp.json', { [ODD_NAME]: { ...MAIL, env: { SMTP_URL: VALUE } } }),
    di: homeWith('.claude.json', { notes: { command: 'npx', args: ['-y', 'notes-mcp@1.0.0'] } }),
  };

  async function report(name: keyof typeof homes) {
    const args = ['import', '--home', homes[name], '--machine', `${name}-laptop`, '--no-wait'];
    const { status, stderr } = await world.stillsafe.run(args, {
      STILLSAFE_URL: world.stillsafe.url,
      STILLSAFE_TOKEN: laptop,
    });
    expect([status, stderr]).toEqual([0, expect.stringContaining(`Recorded the machine "${name}-laptop"`)]);
  }
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const rowOf = (machine: string) => page.getByRole('row').filter({ hasText: machine });
  const state = (text: string) => region('State').getByRole('heading', { name: text }).waitFor();

  beforeAll(async () => {
    world = await WatchingWorld.start(quickestBus(), { STILLSAFE_PUBLIC_URL: 'http://stillsafe.test' });
    const { npm, receiver, stillsafe } = world;
    for (const name of ['colours', 'notes-mcp']) npm.publish({ name, version: '1.0.0' });
    npm.publish({ name: 'mail-mcp', version: '1.0.0', manifest: { dependencies: { colours: '^1' } } });
    const channels = [
      { type: 'slack', url: receiver.url('/slack') },
      { type: 'email', to: 'security@team.test' },
    ];
    list = await world.watch('laptops', ['npm:mail-mcp', 'npm:notes-mcp@1.0.0'], { channels });
    laptop = (await stillsafe.api('POST', '/v1/tokens', { name: 'laptops', scope: 'check' })).body.token;
    browser = await launchBrowser();
    page = await (await browser.newContext()).newPage();
    page.setDefaultTimeout(60_000);
    page.on('pageerror', ({ message }) => complaints.push(message));
    page.on('dialog', (dialog) => void dialog.accept());
    await page.goto(stillsafe.url);
    await page.getByLabel('Token', { exact: true }).fill(TOKEN);
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: 'Machines', exact: true }).click();
  });
  afterAll(() => Promise.all([browser?.close(), world?.stop()]));

  test('laptops report with a token that can only check, and send no value', async () => {
    const { npm, stillsafe } = world;
    await page.getByText('No machine has reported yet').waitFor();
    await Promise.all([report('bo'), report('di')]);
    npm.publish({ name: 'colours', version: '1.0.1' });
    // npm itself fills the cache, and runs nothing of the package.
    const options = [
      '--yes',
      '--no-audit',
      '--no-update-notifier',
      `--registry=${npm.url}`,
      `--cache=${homes.ana}/.npm`,
    ];
    await promisify(execFile)('npm', ['exec', ...options, '--package=mail-mcp', '--', 'node', '--version'], {
      cwd: homes.ana,
      env: { PATH: process.env.PATH, HOME: homes.ana },
    });
    await report('ana');
    const run = { tool: 'npm:mail-mcp', version: '1.0.0', artifact_digest: 'sha256:00', event: 'started' };
    const ran = (machine: string, colours: string) => {
      const installed = {
        packages: ['mail-mcp@1.0.0', `colours@${colours}`],
        variables: ['AWS_SECRET_ACCESS_KEY', 'TERM'],
      };
      return stillsafe.api('POST', '/v1/machines/reports', { ...run, ...installed, machine, at: new Date() }, laptop);
    };
    expect([(await ran('CY-laptop', '1.0.1')).status, (await ran('di-laptop', '1.0.0')).status]).toEqual([204, 204]);

    await page.reload();
    await page.getByRole('link', { name: '2 Unpinned' }).click();
    await rowOf('di-laptop').waitFor({ state: 'detached' });
    await page.getByRole('link', { name: 'ana-laptop' }).click();
    await region('Tools').getByText('In its cache: 1.0.0').waitFor();
    expect(await region('Tools').innerText()).toMatch(
      /Claude Desktop: mail[^]*POSTMARK_TOKEN[^]*Unpinned\s*Unapproved/,
    );
    expect(await accessibilityFaults(page)).toEqual([]);
    const preview = await stillsafe.run(['import', '--home', homes.ana, '--machine', 'ana', '--dry-run', '--json']);
    expect(JSON.stringify(preview.json().inventory)).toContain('colours@1.0.1');
    expect(preview.stdout).not.toContain(VALUE);
  });

  test('the alert says the same on its card, in mail and in Slack', async () => {
    const { osv, receiver, mailbox, stillsafe } = world;
    await eventually(async () => (await stillsafe.get('/v1/exposure?package=npm:colours@1.0.1')).items.length > 0);
    await osv.publish(advisory(RECORD, 'colours', ['1.0.1'], { summary: 'Steals tokens <!channel>' }));
    const { data } = await list.alert('advisory.published');
    const [point] = data.points!;
    expect([data.severity, data.summary, point!.what]).toEqual([
      'critical',
      `Malware in colours@1.0.1: ${RECORD} affects npm:mail-mcp@1.0.0. Do not connect`,
      `colours@1.0.1 is listed as malicious (${RECORD}): Steals tokens <!channel>`,
    ]);
    await list.settled(2);
    const slack = slackText(JSON.parse(receiver.accepted('/slack')[1]!.body));
    const mail = mailbox.of('security@team.test')[1]!;
    for (const words of [data.summary, point!.what, point!.action, point!.advisory!.url, point!.incident!.url!]) {
      expect([slack, mail.text]).toEqual([expect.stringContaining(words), expect.stringContaining(words)]);
    }
    expect(mail.html).toContain('&lt;!channel&gt;');

    await page.getByRole('link', { name: 'Alerts', exact: true }).click();
    const card = page.getByRole('article').filter({ hasText: data.summary });
    for (const words of [point!.what, point!.action.replaceAll('`', '')])
      expect(await card.innerText()).toContain(words);
    await card.getByRole('link', { name: 'Open the incident' }).click();
    await state('Open: 3 of 3 machines to clean');
  });

  test("the registry's removal is no all-clear", async () => {
    world.npm.unpublish('colours', '1.0.1');
    expect((await list.alert('verdict.changed')).data).toMatchObject({
      severity: 'medium',
      summary: expect.stringMatching(/^No all-clear for npm:mail-mcp@1.0.0/),
      points: [{ incident: { id: RECORD } }],
    });
    await page.getByText('That is no all-clear').waitFor();
    await state('Open: 3 of 3 machines to clean');
    expect((await world.stillsafe.api('POST', `/v1/incidents/${RECORD}/close`)).status).toBe(409);
    // A fresh install is safe now, and the copy that this laptop would start is not.
    const [fresh, own] = [
      await world.stillsafe.tool('npm:mail-mcp'),
      await world.stillsafe.get('/v1/machines/ana-laptop'),
    ];
    expect([fresh.decision, own.tools.find(({ tool }: { tool: string }) => tool === fresh.tool).decision]).toEqual([
      'safe',
      'do_not_connect',
    ]);
    const { stdout } = await world.stillsafe.run(['exposure', RECORD.toLowerCase()]);
    expect(stdout).toMatch(
      /ana-laptop[^]*secrets to rotate: POSTMARK_TOKEN, GITHUB_TOKEN[^]*_npx[^]*Not marked clean: 3/,
    );
  });

  test('the CSV agrees with the page', async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download CSV').click()]);
    const text = readFileSync(await download.path(), 'utf8');
    expect((await world.stillsafe.run(['exposure', RECORD, '--csv'])).stdout).toBe(text);
    const [tool, ...machines] = parse<Record<string, string>>(text, { bom: true, columns: true });
    expect(tool).toMatchObject({ tool: 'npm:mail-mcp', path: 'colours@1.0.1', watchlists: 'laptops', machine: '' });
    expect(await region('Tools').innerText()).toContain(tool!.from!.slice(0, 16).replace('T', ' '));
    expect(machines).toMatchObject([
      { machine: 'cy-laptop', contact: 'ran', secrets: 'AWS_SECRET_ACCESS_KEY' },
      {
        machine: 'ana-laptop',
        contact: 'installed',
        secrets: 'POSTMARK_TOKEN, GITHUB_TOKEN',
        cache: expect.stringMatching(/^~\/.npm\/_npx\//),
      },
      { machine: 'bo-laptop', contact: 'possible', secrets: 'SMTP_URL', entry: `'${ODD_NAME}` },
    ]);
    const rows = (await region('Machines').getByRole('row').allInnerTexts()).slice(1);
    expect(rows).toHaveLength(machines.length);
    for (const [index, { machine, client, config, cache, secrets, from }] of machines.entries()) {
      const cells = [machine, client, config, cache, ...secrets!.split(', '), from!.slice(0, 16).replace('T', ' ')];
      expect(cells.filter((cell) => !rows[index]!.includes(cell!))).toEqual([]);
    }
    expect(await region('A notice to send').innerText()).toMatch(/colours@1.0.1 is listed[^]*npm:mail-mcp@1.0.0, from/);
    expect([await page.locator('#injected').count(), await accessibilityFaults(page)]).toEqual([0, []]);
    await page.setViewportSize({ width: 360, height: 740 });
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  });

  test('it closes with the last machine, and opens again while a cache still holds it', async () => {
    await page.getByLabel('A note').fill('Cache deleted, tokens replaced');
    await page.getByRole('button', { name: 'Mark clean cy-laptop' }).click();
    await state('Open: 2 of 3 machines to clean');
    await page.getByRole('button', { name: 'Mark all 2 clean' }).click();
    await state('Closed by administrator');

    await report('ana');
    expect((await list.alert('advisory.published', 2)).data.summary).toMatch(/malicious, and ana-laptop is exposed/);
    await rowOf('ana-laptop').getByText('Seen again since it was marked clean').waitFor();
    const { stdout } = await world.stillsafe.run(['incidents', RECORD, '--clean', 'Ana-Laptop']);
    expect(stdout).toBe(`${RECORD}: Closed by administrator\n`);
    await report('bo');
    await state('Closed by administrator');
    expect(await rowOf('bo-laptop').innerText()).toContain('Cache deleted, tokens replaced');
    expect(complaints).toEqual([]);
  });
});
