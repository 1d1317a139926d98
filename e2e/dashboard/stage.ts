import { OAuth2Server } from 'oauth2-mock-server';
import type { Page } from 'playwright-core';
import { launchBrowser } from '../harness/browser.js';
import { quickestBus } from '../harness/buses.js';
import { TOKEN } from '../harness/stillsafe.js';
import type { Env } from '../harness/stillsafe.js';
import { WatchingWorld } from '../watching-world.fixture.js';

export const SERVER = { bin: 'index.js' };
export const HOOKED = { ...SERVER, scripts: { postinstall: 'node index.js' } };

/** What a person does on one page. */
export function visitor(page: Page, base: string) {
  page.setDefaultTimeout(60_000);
  const questions: string[] = [];
  page.on('dialog', (dialog) => {
    questions.push(dialog.message());
    void dialog.accept();
  });
  const region = (name: string | RegExp) => page.getByRole('region', { name, exact: true });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const open = async (place: string) => {
    await page.goto('about:blank');
    await page.goto(`${base}/${place}`);
    await page.getByRole('heading', { level: 1 }).waitFor();
  };
  return {
    page,
    /** What it has been asked to confirm. */
    questions,
    region,
    button,
    open,
    press: (name: string) => button(name).first().click(),
    sees: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    answer: (phrase: string) => region('Verdict').getByRole('heading', { name: phrase, exact: true }).waitFor(),
    openTool: (tool: string, version?: string) =>
      open(`#/tools/${encodeURIComponent(tool)}${version ? `?version=${version}` : ''}`),
    signIn: (token: string) => page.request.post(`${base}/v1/session`, { data: { token } }),
    paste: async (text: string) => {
      await open('#/');
      await page.getByLabel('A package, a link').fill(text);
      await page.keyboard.press('Enter');
    },
  };
}

/** A server with its outside world, an identity provider, and a browser in which the administrator is signed in. */
export async function startStage(env: Env = {}) {
  const provider = new OAuth2Server();
  await provider.issuer.keys.generate('RS256');
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  provider.service.on('beforeTokenSigning', ({ payload }) =>
    Object.assign(payload, { groups: ['staff'], email: 'dev@corp.test' }),
  );
  const [world, browser] = await Promise.all([
    WatchingWorld.start(quickestBus(), {
      STILLSAFE_OIDC_ISSUER: provider.issuer.url,
      STILLSAFE_OIDC_ROLES: 'staff=blue:write',
      ...env,
    }),
    launchBrowser(),
  ]);
  const { stillsafe, npm } = world;
  const errors: string[] = [];
  const visit = async (token?: string) => {
    const one = visitor(await (await browser.newContext()).newPage(), stillsafe.url);
    one.page.on('pageerror', ({ message }) => errors.push(message));
    if (token) await one.signIn(token);
    return one;
  };
  return {
    world,
    stillsafe,
    errors,
    admin: await visit(TOKEN),
    visit,
    token: async (scope: string, team: string) =>
      (await stillsafe.api('POST', '/v1/tokens', { name: `${team}-${scope}`, scope, team })).body,
    publish: (name: string, version: string, manifest: Record<string, unknown> = SERVER) =>
      npm.publish({ name, version, manifest }),
    stop: () => Promise.all([browser.close(), world.stop(), provider.stop()]),
  };
}

export type Stage = Awaited<ReturnType<typeof startStage>>;
