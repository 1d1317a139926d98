import { Controller, Inject } from '@nestjs/common';
import type { DomainEvent } from '../../contracts/events/index.js';
import { Release } from '../../contracts/evidence/release.js';
import { Reaction } from '../../infra/bus/handlers.js';
import { SETTINGS } from '../../infra/config/settings.js';
import type { Settings } from '../../infra/config/settings.js';
import { EventStore } from '../../infra/events/event-store.js';
import { EvidenceStore } from '../../infra/stores/evidence-store.js';
import { notRun, whyNotRunnable } from './domain/observation.js';

@Controller()
export class SandboxController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly events: EventStore,
    private readonly evidence: EvidenceStore,
  ) {}

  @Reaction('release.ingested', 'confirmation.requested')
  async answer(event: DomainEvent<'release.ingested' | 'confirmation.requested'>): Promise<void> {
    const { tool, version, release: digest } = event.data;
    const confirming = event.type === 'confirmation.requested';
    const check_id = confirming ? event.data.check_id : event.data.check.id;
    const release = await this.evidence.get(digest, Release);
    const off = this.settings.STILLSAFE_SANDBOX === 'off';
    const reason = whyNotRunnable(release) ?? (off ? 'STILLSAFE_SANDBOX is off.' : 'This build has no isolation.');
    const observation = await this.evidence.put(notRun(release, reason));
    const data = { tool, version, release: digest, check_id, observation, confirming };
    await this.events.append('sandbox.completed', tool, data);
  }
}
