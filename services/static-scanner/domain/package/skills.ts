import { posix } from 'node:path';
import { parseDocument } from 'yaml';
import { isNegated } from '../../../../infra/definitions/text-rule.js';
import { ofKind } from '../effect.js';
import type { Host } from '../host.js';
import type { Program } from '../program.js';
import { Shell } from '../shell/shell.js';
import type { Site, Source } from '../syntax/form.js';
import { looksLikeTest } from './file.js';
import { siteIn, stringsIn, tableOf, textOf, valuesIn } from './manifests.js';
import type { Table } from './manifests.js';

const FRONT_MATTER = /^\s*---[ \t]*\r?\n([\s\S]*?)\r?\n---/;
/** A fenced block, an inline span, or a bare line from a command that fetches or decodes. */
const SNIPPET =
  /^[ \t>]*(`{3,}|~{3,})[ \t]*([\w-]*).*\r?\n([\s\S]*?)^[ \t>]*\1|`([^`\n]+)`|\b((?:curl|wget|iwr|irm|echo|(?:ba)?sh) [^`\n]+)/gm;
const SHELL_FENCE = /^(?:|sh|bash|zsh|shell|console|terminal|text|powershell|pwsh|ps1|cmd|bat)$/i;
const HOOK_FILE = /(?:^|\/)(?:hooks\/hooks|\.claude\/settings)\.json$/;

export interface Skills {
  /** Each SKILL.md and the Markdown beside it, all of which an agent reads as instructions. */
  readonly pages: readonly Source[];
  /** Every file in a skill's folder. */
  readonly files: readonly string[];
  readonly grants: readonly { readonly tool: string; readonly at: Site }[];
  readonly hooks: readonly { readonly command: string; readonly at: Site }[];
}

function frontMatterOf(program: Program, source: Source): Table {
  const document = parseDocument(FRONT_MATTER.exec(source.text)?.[1] ?? '');
  // Agents forgive an unquoted colon in a description. A mistake matters only where it could hide a hook.
  if (document.errors.length > 0 && /^hooks\s*:/m.test(source.text))
    program.problems.set(source.path, 'its front matter is not valid YAML');
  return tableOf(document.toJS());
}

function commandsIn(hooks: unknown): string[] {
  return valuesIn(hooks).flatMap((hook) => textOf(tableOf(hook)['command']) ?? []);
}

function walkSnippets(program: Program, source: Source): void {
  const host: Host = {
    // Advice to add a line to one's profile is ordinary in instructions, so a write counts for what it fetches.
    record: (effect) => {
      if (effect.kind !== 'write' || ofKind(effect.taints, 'download', 'file', 'payload').length > 0)
        program.record(effect);
    },
    runFile: (path, language, at) => program.runFile(path, language, at),
    runCode: (code, language, at) => program.runCode(code, language, at),
    runScript: () => undefined,
  };
  const shell = new Shell(host, { source, start: 0, end: 0 });
  for (const { 0: whole, 2: fence = '', 3: block, 4: inline, 5: bare, index } of source.text.matchAll(SNIPPET)) {
    const code = block ?? inline ?? bare ?? '';
    const start = index + whole.lastIndexOf(code);
    const before =
      source.text
        .slice(Math.max(0, index - 80), index)
        .split(/[.!\n]\s/)
        .at(-1)
        ?.toLowerCase() ?? '';
    if (block === undefined && (!code.includes(' ') || isNegated(before, before.length))) continue;
    const at = { source, start, end: start + code.length };
    if (SHELL_FENCE.test(fence)) shell.script(source, start, at.end);
    else if (/^py/i.test(fence)) program.runCode(code, 'python', at);
    else if (/^(?:js|ts|javascript|typescript|node)$/i.test(fence)) program.runCode(code, 'javascript', at);
  }
}

/** Finds Agent Skills, and hands the commands in their instructions and hooks to the shell analyser. */
export function readSkills(program: Program): Skills {
  const { catalogue, manifests } = program;
  const skills = catalogue.paths.filter((path) => /(?:^|\/)skill\.md$/i.test(path) && !looksLikeTest(path));
  const folders = skills.map((path) => path.slice(0, -'SKILL.md'.length));
  // A skill at the top of a package shares its folder with the package's own tests and docs.
  const isShared = ['package.json', 'pyproject.toml', 'Cargo.toml'].some((manifest) => catalogue.has(manifest));
  const files = catalogue.paths.filter(
    (path) =>
      skills.includes(path) || folders.some((folder) => path.startsWith(folder) && !(folder === '' && isShared)),
  );
  const pages = files.flatMap((path) =>
    /\.md$/i.test(path) && !/^(?:readme|changelog|license)/i.test(posix.basename(path))
      ? (catalogue.source(path) ?? [])
      : [],
  );
  const grants: Skills['grants'][number][] = [];
  const hooks: Skills['hooks'][number][] = [];
  const addHooks = (source: Source, declared: unknown): void => {
    for (const command of commandsIn(declared)) {
      hooks.push({ command, at: siteIn(source, command) });
      new Shell(program, siteIn(source, command)).run(command);
    }
  };

  for (const source of pages) {
    program.guarded(source, () => {
      walkSnippets(program, source);
      if (!skills.includes(source.path)) return;
      const matter = frontMatterOf(program, source);
      const allowed = stringsIn(matter['allowed-tools']).flatMap((line) => line.match(/[\w*-]+(?:\([^)]*\))?/g) ?? []);
      grants.push(...allowed.map((tool) => ({ tool, at: siteIn(source, tool) })));
      addHooks(source, matter['hooks']);
    });
  }
  for (const path of skills.length > 0 ? catalogue.paths.filter((each) => HOOK_FILE.test(each)) : []) {
    const source = catalogue.source(path);
    if (source) program.guarded(source, () => addHooks(source, manifests.read(path)['hooks']));
  }
  return { pages, files: [...files, ...hooks.map(({ at }) => at.source.path)], grants, hooks };
}
