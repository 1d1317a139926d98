import { Injectable } from '@nestjs/common';
import type { OnModuleDestroy, OnModuleInit } from '@nestjs/common';
import { log } from '../telemetry/log.js';
import { Signer } from './signer.js';

const REFRESH_MS = 2000;

/** A service that signs provides this. It loads the key at start, and every replica takes up a rotated one. */
@Injectable()
export class ActiveKey implements OnModuleInit, OnModuleDestroy {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly signer: Signer) {}

  async onModuleInit(): Promise<void> {
    await this.signer.load();
    this.timer = setInterval(() => {
      this.signer.load().catch((error: unknown) => log.warn({ err: error }, 'Could not reload the signing key'));
    }, REFRESH_MS).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }
}
