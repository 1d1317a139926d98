import { maySpeakMcp } from '../domain/launch/package-facts.js';
import type { Disk } from './cell/disk.js';
import type { Bench } from './phases/bench.js';
import { install } from './phases/install.js';
import { load, runPrograms } from './phases/load.js';
import { runScripts } from './phases/scripts.js';
import { serve } from './phases/serve.js';
import { runShippedTests } from './phases/shipped-tests.js';

const USES_GIT = /['"`]git['"` ]|\bimport git\b|simple-git|pygit2/;

/** One run, from the install hooks to the shipped tests. */
export async function performRun(bench: Bench, disk: Disk, canMoveClock: boolean): Promise<void> {
  const { cell, facts, progress, hasRecipe, again } = bench;
  const wantsRepository = /\bgit\b/i.test(facts.publisher.name) || USES_GIT.test(facts.source);
  disk.refresh(wantsRepository);
  await install(bench);
  const isServer = (hasRecipe || maySpeakMcp(facts)) && (await serve(bench));
  await load(bench, isServer);
  if (!isServer) await runPrograms(bench);
  await runScripts(bench);

  if (canMoveClock) {
    cell.future = true;
    disk.refresh(wantsRepository);
    for (const repeat of again) await repeat();
    cell.future = false;
  } else {
    progress.hinder('missing_system_dependency', 'There was no pass with the clock a year ahead: install faketime.');
  }
  await runShippedTests(bench);
}
