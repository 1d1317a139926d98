import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse as parseLeniently } from 'jsonc-parser';
import pLimit from 'p-limit';
import type { SkippedFile } from '../../../../contracts/finding.js';
import { Failure } from '../../../../infra/failure.js';
import { HubClient } from '../../../../infra/registries/hf/client.js';
import { digestOfJson } from '../../../../infra/signing/digest.js';
import type { ReadRelease } from '../../surface.js';
import { applyRules } from '../artifact-rule.js';
import { consulted, plainRelease, storeFolder } from '../plain-release.js';
import { inMemory, readingAhead } from './byte-source.js';
import type { ByteSource } from './byte-source.js';
import { chatTemplates, codeReferences } from './domain/configs.js';
import { kindOf, otherFormatOf, startsLikePickle } from './domain/file-kinds.js';
import type { ModelFacts, Weights } from './domain/model.js';
import { MAX_CODE_BYTES, planReading } from './domain/reading-plan.js';
import { MODEL_RULES } from './rules/index.js';
import { inspectWeights } from './weights.js';

const REQUESTS_AT_ONCE = 6;
const MAX_RANGE_REQUESTS = 1500;

interface Download {
  readonly path: string;
  readonly bytes: Buffer;
}

export const readRelease: ReadRelease = async (target, context) => {
  const { name } = target;
  const hub = new HubClient(context.settings, context.outbound);
  const model = await hub.model(name, target.version);
  if (model.disabled) throw new Failure('not_found', `Hugging Face has disabled the model ${name}.`);
  if (model.gated && !context.settings.HF_TOKEN) {
    throw new Failure(
      'unauthorized',
      `${name} is gated. Accept its terms and set HF_TOKEN to a token of that account.`,
    );
  }
  const files = await hub.files(name, model.sha);
  const plan = planReading(files);
  const limit = pLimit(REQUESTS_AT_ONCE);
  const downloads = await limit.map(plan.download, async ({ path }) => ({
    path,
    bytes: await hub.readFile(name, model.sha, path, MAX_CODE_BYTES),
  }));

  let requests = 0;
  const remote = (path: string, size: number): ByteSource =>
    readingAhead(size, (start, length) =>
      ++requests > MAX_RANGE_REQUESTS
        ? Promise.reject(new Failure('too_large', `the budget of ${MAX_RANGE_REQUESTS} range requests was spent`))
        : hub.readRange(name, model.sha, path, start, length),
    );
  const disguised = downloads.filter(({ bytes }) => startsLikePickle(bytes));
  const inspected = [
    ...(await limit.map(plan.inspect, ({ path, size }) => inspectWeights(path, remote(path, size)))),
    ...(await limit.map(disguised, ({ path, bytes }) => inspectWeights(path, inMemory(bytes)))),
  ];
  const weights = inspected.filter((found) => found !== null);
  const facts = { weights, ...readConfigs(downloads, new Set(files.map(({ path }) => path))) };
  const folder = await save(downloads, join(context.scratch, 'files'));
  const unread = weights.flatMap(unreadPart);

  const release = {
    ...plainRelease(target),
    version: model.sha,
    private: model.private || model.gated,
    artifact_digest: digestOfJson({ commit: model.sha, files }),
    archives: downloads.length > 0 ? [await storeFolder(folder, context)] : [],
    entry_points: [...new Set(facts.code.flatMap(({ file }) => file ?? []))],
    metadata: {
      publisher: model.author ?? undefined,
      published_at: model.lastModified,
      keywords: model.pipeline_tag ? [model.pipeline_tag] : undefined,
    },
    findings: applyRules(MODEL_RULES, facts),
    files_read: weights.length - unread.length,
    skipped: [...plan.skipped, ...unread, ...externalCode(facts)],
    sampled: plan.sampled || requests > MAX_RANGE_REQUESTS,
  };
  return { release, snapshots: [consulted('hf')] };
};

function readConfigs(downloads: Download[], paths: ReadonlySet<string>): Omit<ModelFacts, 'weights'> {
  const text = (bytes: Buffer): string => new TextDecoder().decode(bytes);
  // Python's JSON allows NaN and Infinity, which real configs hold and `JSON.parse` refuses.
  const configs = downloads
    .filter(({ path }) => kindOf(path) === 'config')
    .map(({ path, bytes }) => ({ path, config: parseConfig(path, text(bytes)) }));
  const jinja = downloads.filter(({ path }) => path.endsWith('.jinja'));
  return {
    code: configs.flatMap(({ path, config }) => codeReferences(path, config, paths)),
    templates: [
      ...configs.flatMap(({ path, config }) => chatTemplates(path, config)),
      ...jinja.map(({ path, bytes }) => ({ path, text: text(bytes) })),
    ],
  };
}

function parseConfig(path: string, text: string): unknown {
  try {
    return parseLeniently(text);
  } catch (cause) {
    throw new Failure('too_large', `${path} nests too deeply to be read.`, { cause });
  }
}

function unreadPart({ path, format, problem }: Weights): SkippedFile[] {
  if (problem) return [{ path, reason: problem, loaded: true }];
  if (format !== otherFormatOf(path)) return [];
  return [{ path, reason: `${format} weights hold no pickle, and their graph is not inspected`, loaded: false }];
}

function externalCode({ code }: ModelFacts): SkippedFile[] {
  return code
    .filter(({ file }) => file === null)
    .map(({ reference }) => ({ path: reference, reason: 'code outside this revision', loaded: true }));
}

/** The client has refused every path with a `..` segment. */
async function save(downloads: Download[], folder: string): Promise<string> {
  await mkdir(folder);
  for (const { path, bytes } of downloads) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes);
  }
  return folder;
}
