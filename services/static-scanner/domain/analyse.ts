import { IDENTITY, READS_PATH, TESTS_PATH } from './flow/apis.js';
import { Linker } from './flow/linker.js';
import type { OutsideCall } from './flow/linker.js';
import { mayProbe, mayReadMachine, probesIn } from './flow/probes.js';
import { Resolver } from './flow/resolver.js';
import { isSink, Sinks } from './flow/sinks.js';
import { ToolFinder } from './flow/tools.js';
import { wrappersIn } from './flow/wrappers.js';
import { followInput } from './input/follow-input.js';
import type { Program } from './program.js';
import { Shell } from './shell/shell.js';
import type { Unit } from './syntax/form.js';
import { walkRust } from './syntax/rust.js';

const NAMES_FILE_SYSTEM = /\bfs\b|WriteStream|\brequire\([^'"]/;
const PATH_METHOD = /^pathlib\..*\.(?:exists|is_file|read_text)$/;

function readsMachine(api: string): boolean {
  return api === 'os.getenv' || [IDENTITY, READS_PATH, TESTS_PATH, PATH_METHOD].some((pattern) => pattern.test(api));
}

function remembered(test: (api: string) => boolean): (api: string) => boolean {
  const answers = new Map<string, boolean>();
  return (api) => {
    let answer = answers.get(api);
    if (answer === undefined) answers.set(api, (answer = test(api)));
    return answer;
  };
}

/**
 * Fills the program with the effects of all its code. Each pass needs the one before it done for every file:
 * borrowed names say which calls are worth linking; linking gives functions their callers, and so parameters their
 * values; only then can calls and stores through parameters be linked. Tools mark which parameters are input, which
 * sinks are traced back to. A sink may run more code, which starts another round. A caller's input is followed
 * last, when every tool and caller is known.
 */
export function analyse(program: Program): ToolFinder {
  const { isLibrary } = program;
  const resolver = new Resolver(program);
  const linker = new Linker(
    resolver,
    remembered((api) => isSink(api) || readsMachine(api)),
  );
  const sinks = new Sinks(resolver, program);
  const finder = new ToolFinder(resolver, sinks.taints.entries);

  let opensFiles = false;
  const examine = (unit: Unit, calls: readonly OutsideCall[]): void => {
    if (unit.language === 'rust') walkRust(unit, program);
    if (unit.language === 'shell')
      program.syntaxError(unit, new Shell(program, { source: unit, start: 0, end: 0 }).script(unit));
    // A `write` on something unknown matters only if that may be a file, and tracing it in every caller is costly.
    const mayWriteFile = unit.language !== 'javascript' || opensFiles;
    for (const call of calls) if (isSink(call.api) && (call.api !== 'write' || mayWriteFile)) sinks.examine(call);
    const reads = [
      ...calls.filter(({ api }) => readsMachine(api) || api.startsWith('child_process')).map(({ call }) => call),
      ...unit.environmentReads.filter(mayReadMachine),
    ];
    if (reads.length === 0 || !mayProbe(unit.text)) return;
    for (const probe of probesIn(new Set(reads.map(({ within }) => within)), resolver, sinks.taints))
      program.record(probe);
  };

  const leaving: OutsideCall[][] = [];
  for (let done = 0; done < program.units.length;) {
    const outside = new Map<Unit, OutsideCall[]>();
    resolver.followCallers(false);
    for (const unit of program.units.slice(done)) program.guarded(unit, () => linker.noteBorrowedNames(unit));
    // Linking follows imports, which may add units to this round.
    for (let unit = program.units[done]; unit; unit = program.units[++done]) {
      const current = unit;
      outside.set(current, []);
      program.guarded(current, () => outside.set(current, linker.link(current)));
    }
    resolver.followCallers(true);
    for (const found of linker.linkThroughParameters()) outside.get(found.call.within.unit)?.push(found);
    for (const unit of outside.keys()) linker.linkStores(unit);
    for (const unit of outside.keys())
      program.guarded(unit, () => program.wrappers.push(...wrappersIn(unit, resolver)));
    resolver.followCallers(true);
    if (!isLibrary) for (const unit of outside.keys()) program.guarded(unit, () => finder.search(unit));
    opensFiles ||= [...outside.keys()].some(({ text }) => NAMES_FILE_SYSTEM.test(text));
    for (const [unit, calls] of outside) program.guarded(unit, () => examine(unit, calls));
    leaving.push(...outside.values());
  }
  if (!isLibrary) followInput(program, leaving.flat(), { resolver, finder, taints: sinks.taints });
  return finder;
}
