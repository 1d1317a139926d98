import type { Program } from '../program.js';
import { pathFileCode } from '../syntax/python.js';
import { looksLikeTest } from './file.js';
import type { Layout, Step } from './layout.js';
import { stringsIn, tableOf, textOf } from './manifests.js';

const LONGEST_COMMAND = 500;
/** A wheel's `.data/purelib` and `.data/platlib` are installed beside its modules. */
const STARTS_WITH_INTERPRETER = /^(?:[^/]+\.data\/(?:purelib|platlib)\/|src\/)?(?:site|user)customize\.py$/;

function buildScripts({ catalogue, manifests }: Program): string[] {
  const project = manifests.read('pyproject.toml');
  const system = tableOf(project['build-system']);
  const backend = textOf(system['build-backend'])?.split(':')[0]?.replaceAll('.', '/');
  const ownBackend = stringsIn(system['backend-path']).flatMap(
    (folder) => catalogue.pythonModule(`${folder}/${backend}`) ?? [],
  );
  return ['setup.py', 'hatch_build.py', 'pdm_build.py', ...ownBackend].filter((path) => catalogue.has(path));
}

export function isWheel({ catalogue }: Program): boolean {
  return catalogue.paths.some((path) => /^[^/]+\.dist-info\/(?:WHEEL|METADATA)$/.test(path));
}

export function pythonLayout(program: Program, wheel: boolean): Layout {
  const { catalogue, manifests } = program;
  const step = (kind: Step['kind'], path: string, command: string | null): Step[] => {
    const source = catalogue.source(path);
    return source ? [{ kind, name: path, command, at: { source, start: 0, end: source.text.length } }] : [];
  };
  const atStart = catalogue.paths.flatMap((path) => {
    if (STARTS_WITH_INTERPRETER.test(path)) return step('pth', path, null);
    const text = path.endsWith('.pth') && (wheel || !looksLikeTest(path)) ? catalogue.source(path)?.text : undefined;
    const code = pathFileCode(text ?? '').trim();
    return code === '' ? [] : step('pth', path, code.slice(0, LONGEST_COMMAND));
  });
  const steps = [...atStart, ...(wheel ? [] : buildScripts(program)).flatMap((path) => step('setup.py', path, null))];

  const metadata = catalogue.paths.find((path) => /^(?:PKG-INFO|[^/]+\.dist-info\/METADATA)$/.test(path));
  const name =
    /^Name: *(\S+)/m.exec(catalogue.source(metadata ?? '')?.text ?? '')?.[1] ??
    textOf(tableOf(manifests.read('pyproject.toml')['project'])['name']);
  const entries = wheel ? catalogue.paths.filter((path) => /\.pyw?$|^[^/]+\.data\/scripts\//.test(path)) : [];
  return { name, entries, installers: steps.map((each) => each.name), steps, isComplete: wheel };
}
