import { posix } from 'node:path';
import type { ImageConfig } from '../../../../../infra/registries/oci/documents.js';
import { imagePath } from './overlay.js';
import type { ImageFile, Overlay } from './overlay.js';
import { DIRECT_URL } from './packages.js';

const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';

/** Third-party packages, caches and language runtimes. Packages are matched against advisories instead. */
const NEVER_OWN = [
  /(^|\/)(node_modules|(site|dist)-packages|__pycache__|\.git|\.cache|\.npm|\.rustup|\.cargo|\.pyenv|\.nvm)\//,
  /^(var\/(cache|lib|log)|usr\/share\/(doc|man|locale|zoneinfo|ca-certificates)|etc\/ssl|dev|proc|sys)\//,
  /^usr\/local\/(include|share\/(doc|man)|go|cargo|rustup|bundle|cuda[^/]*|lib\/(ruby|perl5?|php))\//,
  /^opt\/(yarn-[^/]*|conda|java|nvidia)\/|(^|\/)lib(64)?\/python\d[\d.]*\//,
];

/** Where a package manager writes. Files here are the author's only in a layer that no package manager made. */
const SYSTEM = /^(s?bin|lib(32|64)?|etc|boot|run|var(?!\/(www|task))|usr(?!\/(src|app|local\/s?bin)))\//;

/** Programs that start the author's code and are not part of it. */
const LAUNCHERS = /^(npm|npx|yarn|pnpm|corepack|tsx|ts-node|pm2[\w-]*|pip3?|uvx?|poetry|uvicorn|gunicorn|flask)$/;

export interface Filesystem {
  readonly overlay: Overlay;
  /** The text of small launcher scripts, by path. */
  readonly scripts: Map<string, string>;
  /** The layers that wrote a package manager's database. */
  readonly systemLayers: Set<number>;
}

export function isLauncherScript({ path, size }: ImageFile): boolean {
  return size <= 2048 && /(^|\/)bin\/[^/]+$/.test(path);
}

/** The words of the start command and the health check. A shell form holds several in one string. */
function commandWords({ config }: ImageConfig): string[] {
  const parts = [config?.Entrypoint, config?.Cmd, config?.Healthcheck?.Test].flatMap((words) => words ?? []);
  return parts
    .flatMap((part) => part.split(/[\s;&|"'()]+/))
    .filter((word) => word && !LAUNCHERS.test(posix.basename(word)));
}

/** The files that the command names, looked up in the working folder and on the PATH. */
export function entryFiles(image: ImageConfig, overlay: Overlay): ImageFile[] {
  const { Env, WorkingDir } = image.config ?? {};
  const path = Env?.findLast((entry) => entry.startsWith('PATH='))?.slice('PATH='.length) ?? DEFAULT_PATH;
  const home = WorkingDir ?? '/';
  const found = commandWords(image).flatMap((word) => {
    const folders = word.includes('/') ? [''] : ['', 'node_modules/.bin', ...path.split(':')];
    return folders.flatMap((folder) => overlay.resolve(imagePath(home, folder, word)) ?? []);
  });
  return [...new Set(found)];
}

/** Top-level Python modules that the command runs, or that were installed from the author's own folder. */
function ownModules(image: ImageConfig, overlay: Overlay, scripts: readonly string[]): Set<string> {
  const words = commandWords(image);
  const run = words.filter((word, index) => words[index - 1] === '-m' || /^[\w.]+:\w+$/.test(word));
  const imported = scripts.flatMap((script) => /^from ([\w.]+) import/m.exec(script)?.[1] ?? []);
  const local = [...overlay.files.keys()]
    .filter((path) => DIRECT_URL.test(path))
    .map((path) => posix.basename(posix.dirname(path)));
  return new Set([...run, ...imported, ...local].map((name) => name.split(/[.:-]/)[0]?.toLowerCase() ?? ''));
}

/**
 * The files that the image's author put there, as opposed to its distribution and third-party packages. Whatever the
 * command starts counts, with its whole npm or Python package.
 */
export function ownFiles(image: ImageConfig, { overlay, scripts, systemLayers }: Filesystem): ImageFile[] {
  const files = [...overlay.files.values()];
  const entries = entryFiles(image, overlay);
  const modules = ownModules(
    image,
    overlay,
    entries.flatMap(({ path }) => scripts.get(path) ?? []),
  );
  const packageOf = (path: string): string | undefined =>
    /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+\//.exec(path)?.[0];
  const packages = new Set(entries.flatMap(({ path }) => packageOf(path) ?? []));

  const isOwn = ({ path, layer }: ImageFile): boolean => {
    const module = /\/(?:site|dist)-packages\/(\w+)(?:\/|\.py$)/.exec(path)?.[1];
    if (packages.has(packageOf(path) ?? '')) return true;
    if (module && modules.has(module.toLowerCase())) return !path.includes('/__pycache__/');
    if (NEVER_OWN.some((pattern) => pattern.test(path))) return false;
    return !SYSTEM.test(path) || !systemLayers.has(layer);
  };
  return [...new Set([...entries, ...files.filter((file) => file.symlink === undefined && isOwn(file))])];
}
