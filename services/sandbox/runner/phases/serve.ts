import { looksBroken } from '../../domain/verification.js';
import { Exercise } from '../mcp/exercise.js';
import { findLaunch, whyItFailed } from '../mcp/server.js';
import type { Bench } from './bench.js';
import { failureToLoad } from './load.js';

/** Starts the server and calls its tools. Returns whether it is a server, working or not. */
export async function serve(bench: Bench): Promise<boolean> {
  const { cell, planner, progress, facts, hasRecipe, again } = bench;
  const found = await findLaunch(cell, planner);
  if (!Array.isArray(found)) {
    progress.started = true;
    const exercise = new Exercise(cell, found.launch, found.session, progress);
    again.push(() => exercise.secondPass());
    await exercise.firstPass();
    return true;
  }

  const [first] = found;
  // A module that is run on the off chance, and simply ends, is a library.
  const guessed = !hasRecipe && !facts.entryPoints.some(({ declared }) => declared);
  if (!first || (guessed && found.every(({ exitCode }) => exitCode === 0))) return false;
  const obstacle = found.map(whyItFailed).find(({ cause }) => cause !== 'unknown') ?? whyItFailed(first);
  progress.hinder(obstacle.cause, obstacle.detail);
  if (!hasRecipe && found.every(({ output }) => looksBroken(output)))
    progress.load = failureToLoad(bench, first.output);
  return true;
}
