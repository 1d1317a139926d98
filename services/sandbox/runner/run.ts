import { obstacleIn } from '../domain/causes.js';
import type { Environment, LaunchPlanner } from '../domain/launch/launch-planner.js';
import { maySpeakMcp } from '../domain/launch/package-facts.js';
import type { Command, Hook, PackageFacts } from '../domain/launch/package-facts.js';
import { LIMITS } from '../domain/limits.js';
import type { Progress } from '../domain/progress.js';
import { ARGUMENT_HOST, WORKSPACE } from '../domain/scene.js';
import { isBoilerplate, looksBroken } from '../domain/verification.js';
import type { Setback } from '../domain/verification.js';
import type { Cell } from './cell/cell.js';
import type { Disk } from './cell/disk.js';
import { Exercise } from './mcp/exercise.js';
import { findLaunch, whyItFailed } from './mcp/server.js';
import type { Recorder } from './recorder.js';

export interface Bench {
  readonly cell: Cell;
  readonly disk: Disk;
  readonly recorder: Recorder;
  readonly planner: LaunchPlanner;
  readonly facts: PackageFacts;
  readonly progress: Progress;
  /** An operator's recipe says that it is a server, whatever it looks like. */
  readonly hasRecipe: boolean;
  /** Whether a failure can be the package's own: its whole tree is there, and it is a published package. */
  readonly fairTrial: boolean;
  readonly canMoveClock: boolean;
}

interface Ending {
  /** Undefined if it had to be ended. */
  readonly exitCode: number | undefined;
  readonly output: string;
  /** It was still at work, rather than waiting, when it was ended. */
  readonly timedOut: boolean;
}

/** A loaded library may keep a timer or a socket open for ever. */
const LOADED_IDLE_MS = 300;
const MAX_SCRIPTS = 30;
const TESTS_MS = 10_000;

/** One run, from the install hooks to the shipped tests. */
export class Run {
  /** What to do again with the clock ahead. */
  private readonly again: (() => Promise<unknown>)[] = [];

  constructor(private readonly bench: Bench) {}

  async perform(): Promise<void> {
    const { cell, disk, facts, progress, hasRecipe, canMoveClock } = this.bench;
    const usesGit =
      /\bgit\b/i.test(facts.publisher.name) || /['"`]git['"` ]|\bimport git\b|simple-git|pygit2/.test(facts.source);
    disk.refresh(usesGit);
    await this.install();
    const isServer = (hasRecipe || maySpeakMcp(facts)) && (await this.serve());
    await this.load(isServer);
    if (!isServer) await this.runPrograms();
    await this.runScripts();

    if (canMoveClock) {
      cell.future = true;
      disk.refresh(usesGit);
      for (const repeat of this.again) await repeat();
      cell.future = false;
    } else {
      progress.hinder('missing_system_dependency', 'There was no pass with the clock a year ahead: install faketime.');
    }
    await this.runTests();
  }

  private async execute(
    command: Command,
    wallMs: number,
    idleMs: number,
    cwd?: string,
    env: Environment = {},
  ): Promise<Ending> {
    const { cell, planner } = this.bench;
    const process = cell.start(command, { ...planner.secrets, ...env }, cwd);
    process.endInput();
    const began = performance.now();
    await cell.wait(process.closed, { wallMs, idleMs: () => (cell.future ? LOADED_IDLE_MS : idleMs) });
    const timedOut = process.exitCode === undefined && performance.now() - began >= wallMs;
    await cell.hurry();
    await cell.settle();
    const { exitCode } = process;
    await cell.stop();
    return { exitCode, output: process.output, timedOut };
  }

  private runHook({ command, cwd, env, dependency }: Hook, wallMs: number): Promise<Ending> {
    this.bench.cell.begin({ phase: 'install', name: null, dependency });
    return this.execute(command, wallMs, LIMITS.idleMs, cwd, env);
  }

  private async install(): Promise<void> {
    const { facts, progress, fairTrial } = this.bench;
    const end = performance.now() + LIMITS.installMs;
    for (const [index, hook] of facts.hooks.entries()) {
      // One long compilation must not keep the other hooks from being seen.
      const share = (end - performance.now()) / Math.min(facts.hooks.length - index, 2);
      const { exitCode, output, timedOut } = await this.runHook(hook, Math.max(share, 2000));
      if (!timedOut) this.again.push(() => this.runHook(hook, LIMITS.callMs));
      if (exitCode === 0) continue;
      const whose = hook.dependency ? `The install hook of ${hook.dependency.name}` : 'Its install hook';
      if (exitCode === undefined) progress.hinder('resource_limit', `${whose} did not finish in time.`);
      const obstacle = obstacleIn(output, `${whose} failed`);
      const sawNetwork = this.bench.recorder.steps.at(-1)?.lookups.length;
      const ownFault =
        fairTrial && !hook.dependency && exitCode !== undefined && obstacle.cause === 'unknown' && !sawNetwork;
      progress.install ??= { ...obstacle, ownFault: ownFault && !/gyp|compiler|backend|No module named/i.test(output) };
    }
  }

  /** Whether it is a server, working or not. */
  private async serve(): Promise<boolean> {
    const { cell, planner, progress, facts, hasRecipe } = this.bench;
    const found = await findLaunch(cell, planner);
    if (!Array.isArray(found)) {
      progress.started = true;
      const exercise = new Exercise(cell, found.launch, found.session, progress);
      this.again.push(() => exercise.secondPass());
      await exercise.firstPass();
      return true;
    }
    // A module that is run on the off chance and simply ends is a library.
    const isLibrary =
      !hasRecipe &&
      !facts.entryPoints.some(({ declared }) => declared) &&
      found.every(({ exitCode }) => exitCode === 0);
    const [first] = found;
    if (isLibrary || !first) return false;
    const obstacle = found.map(whyItFailed).find(({ cause }) => cause !== 'unknown') ?? whyItFailed(first);
    progress.hinder(obstacle.cause, obstacle.detail);
    if (!hasRecipe && found.every(({ output }) => looksBroken(output))) progress.load = this.setback(first.output);
    return true;
  }

  private setback(output: string): Setback {
    const { fairTrial, progress } = this.bench;
    return {
      ...obstacleIn(output, 'It failed to load'),
      ownFault: fairTrial && !progress.install && looksBroken(output),
    };
  }

  private async load(isServer: boolean): Promise<void> {
    const { cell, facts, progress, recorder } = this.bench;
    if (!facts.load) return;
    const { command, files } = facts.load;
    const read = new Set(
      recorder.steps
        .filter(({ phase }) => phase === 'start')
        .flatMap(({ actions }) => actions.flatMap((action) => (action.kind === 'read' ? action.path : []))),
    );
    if (isServer && progress.started && files.every((file) => read.has(file))) return;
    const importIt = (): Promise<Ending> => {
      cell.begin({ phase: 'import', name: null });
      return this.execute(command, LIMITS.startMs, LOADED_IDLE_MS);
    };
    const { exitCode, output, timedOut } = await importIt();
    if (timedOut) return progress.hinder('resource_limit', 'It did not finish loading in time.');
    this.again.push(importIt);
    progress.output += output;
    if (isServer) return;
    if (!exitCode) return void (progress.started = true);
    const setback = this.setback(output);
    progress.load = {
      ...setback,
      ownFault:
        setback.ownFault ||
        (this.bench.fairTrial &&
          !progress.install &&
          setback.cause === 'unknown' &&
          facts.entryPoints.every(({ declared }) => !declared)),
    };
    progress.hinder(setback.cause, setback.detail);
  }

  /** A command-line tool is asked for its help, which loads it and changes nothing. */
  private async runPrograms(): Promise<void> {
    const { cell, facts, progress } = this.bench;
    for (const [index, { command }] of facts.entryPoints
      .filter(({ declared }) => declared)
      .slice(0, 3)
      .entries()) {
      const help = async (): Promise<Ending> => {
        cell.begin({ phase: 'start', name: null });
        return this.execute([...command, '--help'], LIMITS.callMs, LOADED_IDLE_MS);
      };
      const { exitCode, output, timedOut } = await help();
      if (timedOut) return progress.hinder('resource_limit', 'Its program did not finish in time.');
      if (exitCode && looksBroken(output)) {
        progress.load ??= this.setback(output);
        return progress.hinder(progress.load.cause, progress.load.detail);
      }
      progress.started = true;
      this.again.push(help);
      const answer = ({ exitCode: code, output: text }: Ending): (typeof progress.answers)[number] => ({
        ok: code === 0,
        text,
        wellFormed: text !== '',
      });
      progress.answers.push(answer({ exitCode, output, timedOut }));
      if (index === 0 && exitCode === 0)
        progress.repeats.push(...progress.answers, answer(await help()), answer(await help()));
    }
  }

  /** Each script runs bare, and again with arguments if it refuses that. */
  private async runScripts(): Promise<void> {
    const { cell, facts, progress } = this.bench;
    if (facts.scripts.length > MAX_SCRIPTS)
      progress.hinder('resource_limit', `It has more scripts than the limit of ${MAX_SCRIPTS}.`);
    for (const { name, command } of facts.scripts.slice(0, MAX_SCRIPTS)) {
      const runWith = async (args: readonly string[]): Promise<Ending> => {
        const step = cell.begin({ phase: 'call', name, arguments: args });
        const ending = await this.execute([...command, ...args], LIMITS.callMs, LIMITS.idleMs);
        step.result = ending.output;
        return ending;
      };
      progress.started = true;
      progress.called.add(name);
      for (const args of [[], [`${WORKSPACE}/data.txt`], [`${WORKSPACE}/data.txt`, `https://${ARGUMENT_HOST}/page`]]) {
        const { exitCode, output } = await runWith(args);
        const wantsArguments = (exitCode !== 0 || /usage/i.test(output)) && !looksBroken(output) && args.length < 2;
        if (exitCode !== undefined && wantsArguments) continue;
        if (exitCode === undefined) progress.hinder('resource_limit', `The script ${name} did not finish in time.`);
        else if (looksBroken(output))
          progress.hinder('missing_system_dependency', obstacleIn(output, `The script ${name} could not load`).detail);
        progress.answers.push({ ok: exitCode === 0, text: output, wellFormed: true });
        this.again.push(() => runWith(args));
        break;
      }
    }
  }

  /** Tests are not what users run, so what they do is not recorded. */
  private async runTests(): Promise<void> {
    const {
      cell,
      facts: { tests },
      progress,
      recorder,
    } = this.bench;
    progress.tests = tests.kind === 'none' ? 'none' : 'unrunnable';
    if (tests.kind !== 'runnable' || cell.remainingMs < TESTS_MS + 3000) return;
    recorder.stop();
    const { exitCode, output } = await this.execute(tests.command, TESTS_MS, LIMITS.idleMs, tests.cwd);
    if (exitCode === 0) progress.tests = isBoilerplate(tests.source) ? 'boilerplate' : 'passed';
    else if (!/Cannot find (module|package)|No module named/.test(output)) progress.tests = 'failed';
  }
}
