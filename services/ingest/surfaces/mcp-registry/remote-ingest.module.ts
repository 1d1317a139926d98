import { Module } from '@nestjs/common';
import { CredentialsController } from '../mcp/credentials.controller.js';
import { NameChecksController } from './name-checks.controller.js';
import { NameChecks } from './name-checks.js';
import { PartWatches } from './part-watches.js';

@Module({ controllers: [CredentialsController, NameChecksController], providers: [NameChecks, PartWatches] })
export class RemoteIngestModule {}
