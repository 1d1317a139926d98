import pLimit from 'p-limit';
import type { Imports, TargetChanges } from '../../../contracts/http/watchlists.js';
import type { Target } from '../../../contracts/target.js';
import type { Verdict } from '../../../contracts/verdict.js';
import { findConfigs } from '../../../infra/client-configs/find-configs.js';
import type { Found } from '../../../infra/client-configs/find-configs.js';
import type { Config } from '../../../infra/client-configs/read-config.js';
import { messageOf } from '../../../infra/failure.js';
import { formatTarget } from '../../../infra/targets/parse-target.js';
import type { ApiClient } from '../connection/api-client.js';
import { awaitCheck, runCheck } from '../connection/run-check.js';
import { withServer } from '../connection/with-server.js';
import { COULD_NOT_TELL, plain, print, printJson } from '../terminal/output.js';
import { adviseOn, channelLines, channelsOf } from './channel-options.js';
import type { ChannelOptions } from './channel-options.js';
import { answerLines, noteFindings, serverLines, skippedIn } from './import-report.js';
import { openWatchlist } from './watchlist-client.js';

export interface ImportOptions extends ChannelOptions {
  readonly dryRun?: boolean;
  readonly wait: boolean;
  readonly json?: boolean;
}

function targetsOf(configs: readonly Config[]): Map<string, Target> {
  const targets = configs.flatMap(({ servers }) => servers.flatMap((server) => server.targets));
  return new Map(targets.map((target) => [formatTarget(target), target]));
}

/** A broken file is left out, so that what it held before stays watched. */
function importsOf({ configs, absent }: Found): Imports {
  const readable = configs.filter(({ problem }) => problem === null);
  return {
    files: [
      ...readable.map((config) => ({ path: config.path, targets: [...targetsOf([config]).keys()] })),
      ...absent.map((path) => ({ path, targets: [] })),
    ],
  };
}

async function answersFor(
  client: ApiClient,
  targets: string[],
  changes: TargetChanges,
): Promise<Map<string, Verdict | string>> {
  const started = new Map(changes.added.map(({ target, check }) => [target, check]));
  const answers = await pLimit(8).map(targets, async (target) => {
    const check = started.get(target);
    return [target, await (check ? awaitCheck(client, check) : runCheck(client, { target })).catch(messageOf)] as const;
  });
  return new Map(answers);
}

export async function importConfigs(files: readonly string[], options: ImportOptions): Promise<void> {
  const channels = channelsOf(options);
  const found = await findConfigs(files);
  const { configs } = found;
  const targets = targetsOf(configs);
  const result = { targets: [...targets.keys()], skipped: configs.flatMap(skippedIn) };
  noteFindings(configs, [...targets.values()]);
  const nothingRead = configs.length > 0 && configs.every(({ problem }) => problem !== null);
  if (nothingRead) process.exitCode = COULD_NOT_TELL;
  if (options.dryRun || nothingRead) {
    if (options.json) printJson(result);
    else if (targets.size > 0) print(...serverLines(configs), '', 'This was a dry run: nothing is being watched.');
    return;
  }

  await withServer(async (client) => {
    const watchlist = await openWatchlist(client, options.list, channels);
    const changes = await client.post<TargetChanges>(`/v1/watchlists/${watchlist.id}/imports`, importsOf(found));
    if (options.json) {
      printJson(channels.length > 0 ? { ...result, channels: watchlist.channels } : result);
    } else {
      // The secret comes before the wait, which the user may well cut short.
      print(
        `Watchlist "${plain(watchlist.name)}": ${changes.added.length} added, ${changes.removed.length} removed`,
        ...changes.removed.map((target) => `  No longer watching ${plain(target)}`),
        ...channelLines(watchlist.channels),
      );
      const waiting = options.wait && targets.size > 0;
      if (waiting) print('', ...answerLines(configs, await answersFor(client, result.targets, changes)));
      else if (targets.size > 0) print('', ...serverLines(configs));
    }
    if (targets.size > 0) adviseOn(client, watchlist);
  });
}
