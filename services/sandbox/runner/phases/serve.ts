import { looksBroken } from '../../domain/verification.js';
import { Exercise } from '../mcp/exercise.js';
import { findLaunch, whyItFailed } from '../mcp/server.js';
import type { FailedStart } from '../mcp/server.js';
import type { RunContext } from './run-context.js';
import type { Installer } from './install.js';
import { failToLoad } from './load.js';

export interface Served {
  /** Whether it is a server, working or not. */
  readonly isServer: boolean;
  /** Absent if it did not start. */
  readonly exercise?: Exercise;
}

const LACKS_SETTING = /\b[A-Z]+_[A-Z_]+\b.{0,40}\b(?:required|missing|not set|must be)/;

/** A missing attribute after a request may be down to the made-up reply. */
const showsBreakage = ({ output, asked }: FailedStart): boolean =>
  looksBroken(output) && !(asked && /AttributeError: '(str|dict|list)'/.test(output));

/** Starts the server and calls its tools. */
export async function serve(context: RunContext, installer: Installer): Promise<Served> {
  const { progress, facts, hasRecipe } = context;
  const found = await findLaunch(context, ({ output }) => installer.compileFor(output));
  if (!Array.isArray(found)) {
    progress.started = true;
    const exercise = new Exercise(context, found);
    await exercise.firstPass();
    return { isServer: true, exercise };
  }

  const [first] = found;
  // A module that is run on the off chance, and simply ends, is a library.
  const guessed = !hasRecipe && !facts.entryPoints.some(({ declared }) => declared);
  if (!first || (guessed && found.every(({ exitCode }) => exitCode === 0))) return { isServer: false };
  // A launch with fewer settings than the docs give may stop for want of one, before it comes to the fault.
  const isBroken =
    showsBreakage(first) && found.every((each) => showsBreakage(each) || LACKS_SETTING.test(each.output));
  if (!hasRecipe && isBroken) failToLoad(context, first.output);
  const obstacle = found.map(whyItFailed).find(({ cause }) => cause !== 'unknown') ?? whyItFailed(first);
  progress.hinder(obstacle.cause, obstacle.detail);
  return { isServer: true };
}
