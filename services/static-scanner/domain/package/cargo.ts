import { posix } from 'node:path';
import type { Program } from '../program.js';
import { looksLikeTest } from './file.js';
import { NO_LAYOUT } from './layout.js';
import type { Layout, Step } from './layout.js';
import { siteIn, tableOf, textOf } from './manifests.js';

export function cargoLayout({ catalogue, manifests }: Program): Layout {
  const steps: Step[] = [];
  const installers: string[] = [];
  for (const path of catalogue.paths.filter((each) => posix.basename(each) === 'Cargo.toml' && !looksLikeTest(each))) {
    const manifest = manifests.read(path);
    const inCrate = (file: string): string => posix.join(posix.dirname(path), file);
    const { build } = tableOf(manifest['package']);
    const script = build === false ? undefined : catalogue.source(inCrate(textOf(build) ?? 'build.rs'));
    if (script) {
      steps.push({
        kind: 'build.rs',
        name: script.path,
        command: null,
        at: { source: script, start: 0, end: script.text.length },
      });
      installers.push(script.path);
    }
    const library = tableOf(manifest['lib']);
    const source = catalogue.source(path);
    if (source && (library['proc-macro'] === true || library['proc_macro'] === true)) {
      const root = inCrate(textOf(library['path']) ?? 'src/lib.rs');
      steps.push({ kind: 'proc-macro', name: root, command: null, at: siteIn(source, 'macro') });
      installers.push(root);
    }
  }
  const name = textOf(tableOf(manifests.read('Cargo.toml')['package'])['name']);
  return { ...NO_LAYOUT, name, installers, steps };
}
