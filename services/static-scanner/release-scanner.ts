import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import type { Archive, Release } from '../../contracts/evidence/release.js';
import { DETECTION_VERSION } from '../../contracts/evidence/detection-version.js';
import type { Digest } from '../../contracts/primitives.js';
import { Database } from '../../infra/database/database.js';
import { digestOfJson } from '../../infra/signing/digest.js';
import { ArtifactStore } from '../../infra/storage/artifact-store.js';
import { EvidenceStore } from '../../infra/storage/evidence-store.js';
import type { Input, FinishedScan, ScannedTool } from './process/protocol.js';
import { ScannerPool } from './process/scanner-pool.js';

/** Scans a release once for each detection version. */
@Injectable()
export class ReleaseScanner {
  constructor(
    private readonly db: Database,
    private readonly evidence: EvidenceStore,
    private readonly artifacts: ArtifactStore,
    private readonly pool: ScannerPool,
  ) {}

  /** Returns the digest of the scan in the evidence store. */
  async scan(release: Release): Promise<Digest> {
    const tool: ScannedTool = {
      surface: release.surface,
      name: release.package?.name ?? null,
      entryPoints: release.entry_points ?? [],
      definitions: release.definitions,
    };
    const input = digestOfJson([DETECTION_VERSION, tool, release.archives]);
    const cached = await this.db.row<{ scan: Digest }>('select scan from cache.scans where input = $1', [input]);
    if (cached) return cached.scan;

    const { scan, repeatable } = await this.scanArchives(tool, release.archives);
    const digest = await this.evidence.put(scan);
    if (repeatable)
      await this.db.run('insert into cache.scans values ($1, $2) on conflict do nothing', [input, digest]);
    return digest;
  }

  /** `inTurn` holds back the scan itself, while its archives are got ready. */
  async scanArchives(
    tool: ScannedTool,
    archives: readonly Omit<Archive, 'name'>[],
    inTurn = (scan: () => Promise<FinishedScan>): Promise<FinishedScan> => scan(),
  ): Promise<FinishedScan> {
    const folder = await mkdtemp(join(tmpdir(), 'stillsafe-scan-'));
    try {
      const inputs: Input[] = [];
      for (const [index, { digest, format, strip, role }] of archives.entries()) {
        const path = join(folder, `${index}.${format}`);
        await this.artifacts.saveTo(digest, path);
        inputs.push({ path, role, archive: { format, strip, unpackTo: join(folder, String(index)) } });
      }
      return await inTurn(() => this.pool.scan(tool, inputs));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
