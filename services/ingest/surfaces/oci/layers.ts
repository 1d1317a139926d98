import { join } from 'node:path';
import type { ReadEntry } from 'tar';
import type { SkippedFile } from '../../../../contracts/finding.js';
import { inMib, MIB } from '../../../../infra/archive/limits.js';
import { Failure, messageOf } from '../../../../infra/failure.js';
import type { ImageClient } from '../../../../infra/registries/oci/client.js';
import type { Descriptor } from '../../../../infra/registries/oci/documents.js';
import { walkTar } from '../tar-stream.js';
import type { Capture } from '../tar-stream.js';
import { imagePath, Overlay } from './domain/overlay.js';
import { isLauncherScript } from './domain/own-files.js';
import type { Filesystem } from './domain/own-files.js';
import { inventoryBytes, inventoryText, isSystemDatabase } from './domain/packages.js';

export const IMAGE_BUDGET = {
  downloadBytes: 2048 * MIB,
  unpackedBytes: 8192 * MIB,
  entries: 300_000,
  /** Paths and package records held in memory. */
  indexBytes: 64 * MIB,
  ms: 300_000,
};

class OverBudget extends Error {}

/** An image's layers, verified and indexed from the top down, so that the budget goes to the author's work first. */
export class Layers implements Filesystem {
  readonly overlay = new Overlay();
  readonly scripts = new Map<string, string>();
  readonly systemLayers = new Set<number>();
  readonly inventory = new Map<string, string>();
  /** `loaded` marks a layer that could not be read. The others were past the budget. */
  readonly skipped: SkippedFile[] = [];
  private readonly spent = { download: 0, unpacked: 0, index: 0 };
  private readonly startedAt = Date.now();

  constructor(
    private readonly scratch: string,
    private readonly budget = IMAGE_BUDGET,
  ) {}

  async read(descriptors: readonly Descriptor[], client: Pick<ImageClient, 'saveLayer'>): Promise<void> {
    for (const [layer, descriptor] of [...descriptors.entries()].reverse()) {
      try {
        this.spend(0);
        if (this.spent.download + descriptor.size > this.budget.downloadBytes) {
          throw new OverBudget(`past the download size budget of ${inMib(this.budget.downloadBytes)}`);
        }
        this.spent.download += descriptor.size;
        await client.saveLayer(descriptor, this.fileOf(layer));
        await walkTar(
          this.fileOf(layer),
          (entry) => this.index(entry, layer),
          (bytes) => this.spend(bytes),
        );
      } catch (error) {
        // Wrong bytes, a refusal or an outage say nothing about the image, so they give no verdict at all.
        if (error instanceof Failure && error.code !== 'not_found') throw error;
        const loaded = !(error instanceof OverBudget);
        this.skipped.push({ path: `layer ${descriptor.digest}`, reason: messageOf(error).replace(/\.$/, ''), loaded });
      }
    }
  }

  fileOf(layer: number): string {
    return join(this.scratch, `layer-${layer}`);
  }

  private spend(bytes: number): void {
    const { budget, spent } = this;
    spent.unpacked += bytes;
    if (spent.unpacked > budget.unpackedBytes) {
      throw new OverBudget(`past the unpacked size budget of ${inMib(budget.unpackedBytes)}`);
    }
    if (this.overlay.size > budget.entries || spent.index > budget.indexBytes) {
      throw new OverBudget(`past the budget of ${budget.entries} files`);
    }
    if (Date.now() - this.startedAt > budget.ms) throw new OverBudget(`past the time budget of ${budget.ms / 1000} s`);
  }

  private index({ type, path: name, size, linkpath = '' }: ReadEntry, layer: number): Capture | undefined {
    const path = imagePath(name);
    if (type === 'Directory' || path === '') return undefined;
    if (isSystemDatabase(path)) this.systemLayers.add(layer);
    const original = type === 'Link' ? imagePath(linkpath) : undefined;
    const file = {
      path,
      layer,
      size: original ? (this.overlay.files.get(original)?.size ?? 0) : size,
      symlink: type === 'SymbolicLink' ? linkpath : undefined,
      original,
    };
    this.spent.index += path.length + linkpath.length;
    if (!this.overlay.add(file) || file.symlink !== undefined) return undefined;

    const bytes = inventoryBytes(path);
    const texts = bytes > 0 ? this.inventory : isLauncherScript(file) ? this.scripts : undefined;
    const keep = (text: string | undefined): void => {
      this.spent.index += text?.length ?? 0;
      if (text !== undefined) texts?.set(path, text);
    };
    if (original) keep(texts?.get(original));
    if (original || !texts) return undefined;
    const done = (content: Buffer): void => keep(inventoryText(path, new TextDecoder().decode(content)));
    return { bytes: bytes || size, done };
  }
}
