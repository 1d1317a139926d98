import { join } from 'node:path';
import { z } from 'zod';
import { Release } from '../../../../contracts/evidence/release.js';
import { SkippedFile } from '../../../../contracts/finding.js';
import type { ImageClient } from '../../../../infra/registries/oci/client.js';
import type { Descriptor, ImageConfig } from '../../../../infra/registries/oci/documents.js';
import { Memo } from '../../memo.js';
import type { IngestContext } from '../../surface.js';
import { listedTree } from '../dependency-list.js';
import { storeFolder } from '../plain-release.js';
import { shortened } from '../reading-order.js';
import { entryFiles, ownFiles } from './domain/own-files.js';
import { installedPackages } from './domain/packages.js';
import { extractOwn } from './extract.js';
import { Layers } from './layers.js';

const Contents = Release.pick({ archives: true, entry_points: true, tree: true, skipped: true, sampled: true }).extend({
  unreadLayers: z.array(SkippedFile),
});
type Contents = z.infer<typeof Contents>;

/** Layers are named by their digests, so a re-check of an unchanged image need not download them again. */
const known = new Memo('image-contents-1', Contents);

export async function contentsOf(
  config: ImageConfig,
  descriptors: readonly Descriptor[],
  client: ImageClient,
  context: IngestContext,
): Promise<Contents> {
  const { db, artifacts, check } = context;
  const key = [check.target.tool, config, descriptors];
  const remembered = await known.get(db, key);
  const archive = remembered?.archives[0];
  if (remembered && (!archive || (await artifacts.has(archive.digest)))) return remembered;

  const layers = new Layers(context.scratch);
  await layers.read(descriptors, client);
  const contents = await summarise(config, layers, context);
  // A layer that was missing or slow may be read the next time.
  if (layers.skipped.length === 0) await known.set(db, key, contents);
  return contents;
}

async function summarise(config: ImageConfig, layers: Layers, context: IngestContext): Promise<Contents> {
  const entries = new Set(entryFiles(config, layers.overlay).map(({ path }) => path));
  const folder = join(context.scratch, 'files');
  const extracted = await extractOwn(ownFiles(config, layers), entries, layers, folder);
  const { dependencies, problems } = installedPackages(layers.inventory, new Set(layers.overlay.files.keys()));
  const unlisted = layers.skipped.map(({ path }) => `The packages in ${path} were not listed.`);
  const unreadLayers = layers.skipped.filter(({ loaded }) => loaded);
  return {
    archives: extracted.written.size > 0 ? [await storeFolder(folder, context)] : [],
    entry_points: [...entries].filter((path) => extracted.written.has(path)),
    tree: listedTree(dependencies, [...problems, ...unlisted]),
    skipped: [...layers.skipped, ...shortened(extracted.skipped)],
    sampled: extracted.sampled || layers.skipped.length > unreadLayers.length,
    unreadLayers,
  };
}
