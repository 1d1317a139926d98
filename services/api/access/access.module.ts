import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard.js';
import { AuditController } from './audit.controller.js';
import { Cookies } from './cookies.js';
import { OidcController } from './oidc.controller.js';
import { RateLimit } from './rate-limit.js';
import { SessionController } from './session.controller.js';
import { TokensController } from './tokens.controller.js';
import { Tokens } from './tokens.js';

@Module({
  controllers: [SessionController, OidcController, TokensController, AuditController],
  providers: [Tokens, Cookies, RateLimit, { provide: APP_GUARD, useClass: AccessGuard }],
})
export class AccessModule {}
