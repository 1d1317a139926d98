import { Controller, Inject } from '@nestjs/common';
import type { Request } from 'express';
import type * as Oidc from 'openid-client';
import { SETTINGS } from '../../../infra/config/settings.js';
import type { Settings } from '../../../infra/config/settings.js';
import { messageOf } from '../../../infra/failure.js';
import { log } from '../../../infra/telemetry/log.js';
import { Problem } from '../http/problem.js';
import { Route } from '../http/route.js';
import type { Input, RouteSpec } from '../http/route.js';
import { Cookies } from './cookies.js';

/** Short, because leaving a group at the provider takes effect only at the next sign-in. */
const SESSION_HOURS = 12;
const ATTEMPT_HOURS = 0.25;

const START = {
  method: 'GET',
  path: '/auth/oidc',
  summary: 'Sign in through the identity provider',
  access: 'open',
  status: 303,
} satisfies RouteSpec;
const RETURN = {
  ...START,
  path: '/auth/oidc/callback',
  summary: 'Where the identity provider sends people back',
} satisfies RouteSpec;

/** The authorisation-code flow with PKCE. `STILLSAFE_OIDC_ROLES` turns the provider's groups into a team and scope. */
@Controller()
export class OidcController {
  private configuration: Oidc.Configuration | undefined;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly cookies: Cookies,
  ) {}

  @Route(START)
  async start({ request, response }: Input<typeof START>): Promise<void> {
    const { oidc, configuration } = await this.provider();
    const attempt = { state: oidc.randomState(), verifier: oidc.randomPKCECodeVerifier() };
    await this.cookies.set(response, 'stillsafe_oidc', attempt, ATTEMPT_HOURS);
    const url = oidc.buildAuthorizationUrl(configuration, {
      redirect_uri: this.origin(request) + RETURN.path,
      scope: this.settings.STILLSAFE_OIDC_SCOPE,
      state: attempt.state,
      code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    });
    response.location(url.href);
  }

  @Route(RETURN)
  async finish({ request, response }: Input<typeof RETURN>): Promise<void> {
    const claims = await this.claims(request);
    this.cookies.clear(response, 'stillsafe_oidc');
    const groups = [claims?.[this.settings.STILLSAFE_OIDC_GROUPS_CLAIM]].flat();
    const role = this.settings.STILLSAFE_OIDC_ROLES.find(({ group }) => group === '*' || groups.includes(group));
    if (!claims || !role) {
      response.location(`/#/sign-in?problem=${claims ? 'no-role' : 'oidc'}`);
      return;
    }
    const actor = typeof claims.email === 'string' && claims.email_verified !== false ? claims.email : claims.sub;
    const caller = { actor: `${actor} (oidc)`, team: role.team, scope: role.scope };
    await this.cookies.set(response, 'stillsafe_session', { caller }, SESSION_HOURS);
    response.location('/');
  }

  private async claims(request: Request): Promise<Oidc.IDToken | undefined> {
    const { oidc, configuration } = await this.provider();
    const attempt = await this.cookies.read(request, 'stillsafe_oidc');
    if (!attempt) return undefined;
    try {
      const checks = { expectedState: attempt.state, pkceCodeVerifier: attempt.verifier, idTokenExpected: true };
      const url = new URL(this.origin(request) + request.originalUrl);
      return (await oidc.authorizationCodeGrant(configuration, url, checks)).claims();
    } catch (error) {
      log.warn({ reason: messageOf(error) }, 'An OIDC sign-in failed');
      return undefined;
    }
  }

  private origin(request: Request): string {
    return this.settings.STILLSAFE_PUBLIC_URL ?? `${request.protocol}://${request.host}`;
  }

  private async provider(): Promise<{ oidc: typeof Oidc; configuration: Oidc.Configuration }> {
    const {
      STILLSAFE_OIDC_ISSUER: issuer,
      STILLSAFE_OIDC_CLIENT_ID: id,
      STILLSAFE_OIDC_CLIENT_SECRET: secret,
    } = this.settings;
    if (!issuer) throw new Problem(404, 'OIDC sign-in is off. Set STILLSAFE_OIDC_ISSUER to switch it on.');
    const oidc = await import('openid-client');
    const execute = [
      oidc.enableNonRepudiationChecks,
      ...(issuer.startsWith('http:') ? [oidc.allowInsecureRequests] : []),
    ];
    this.configuration ??= await oidc
      .discovery(new URL(issuer), id, secret, undefined, { execute })
      .catch((error: unknown) => {
        throw new Problem(502, `The identity provider did not answer: ${messageOf(error)}`);
      });
    return { oidc, configuration: this.configuration };
  }
}
