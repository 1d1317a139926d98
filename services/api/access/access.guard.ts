import { createHash, timingSafeEqual } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { CanActivate, ExecutionContext, OnModuleInit } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { Request, Response } from 'express';
import { adminToken } from '../../../infra/config/admin-token.js';
import { SETTINGS } from '../../../infra/config/settings.js';
import type { Settings } from '../../../infra/config/settings.js';
import { Problem } from '../http/problem.js';
import { ROUTE } from '../http/route.js';
import type { RouteSpec } from '../http/route.js';
import { DEFAULT_TEAM } from './caller.js';
import type { Caller } from './caller.js';

const ADMINISTRATOR: Caller = { actor: 'administrator', scope: 'admin', team: DEFAULT_TEAM };
const ANONYMOUS: Caller = { actor: 'anonymous', scope: null, team: null };

const hash = (token: string): Buffer => createHash('sha256').update(token).digest();

@Injectable()
export class AccessGuard implements CanActivate, OnModuleInit {
  private adminHash: Buffer | undefined;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly reflector: Reflector,
  ) {}

  async onModuleInit(): Promise<void> {
    this.adminHash = hash(await adminToken(this.settings));
  }

  canActivate(context: ExecutionContext): boolean {
    const { access } = this.reflector.get<RouteSpec>(ROUTE, context.getHandler());
    const token = /^Bearer +(\S+)$/i.exec(context.switchToHttp().getRequest<Request>().get('authorization') ?? '')?.[1];
    const known = token !== undefined && this.adminHash !== undefined && timingSafeEqual(hash(token), this.adminHash);
    const opened = access === 'open' || (access === 'public' && this.settings.STILLSAFE_PUBLIC && token === undefined);
    if (!known && !opened) {
      throw new Problem(401, 'Send a valid token as "Authorization: Bearer TOKEN".', { 'www-authenticate': 'Bearer' });
    }
    context.switchToHttp().getResponse<Response>().locals.caller = known ? ADMINISTRATOR : ANONYMOUS;
    return true;
  }
}
