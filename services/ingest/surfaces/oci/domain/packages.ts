import type { Dependency } from '../../../../../contracts/evidence/release.js';

const DPKG = /^var\/lib\/dpkg\/(status|status\.d\/(?!.*\.md5sums$)[^/]+)$/;
const APK = /^(usr\/)?lib\/apk\/db\/installed$/;
const RPM = /^(var\/lib|usr\/lib\/sysimage)\/rpm\//;
const PYTHON = /\.dist-info\/METADATA$|\.egg-info(\/PKG-INFO)?$/;
const NPM = /(^|\/)node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/;
const RELEASE = /^(etc|usr\/lib)\/os-release$|^etc\/(debian_version|alpine-release)$/;

/** Where Python records that a package was installed from a folder or address, and not from an index. */
export const DIRECT_URL = /\.dist-info\/direct_url\.json$/;

export function isSystemDatabase(path: string): boolean {
  return DPKG.test(path) || APK.test(path) || RPM.test(path);
}

/** How much of a file says what is installed; 0 for any other file. */
export function inventoryBytes(path: string): number {
  if (DPKG.test(path) || APK.test(path)) return 16 << 20;
  if (NPM.test(path)) return 1 << 20;
  return PYTHON.test(path) || RELEASE.test(path) ? 4096 : 0;
}

/** Reduces a file to what `installedPackages` needs, since an image can hold thousands of them. */
export function inventoryText(path: string, text: string): string {
  if (DPKG.test(path)) return text.replace(/^(?!(?:Package|Status|Source|Version):).+\n/gm, '');
  if (APK.test(path)) return text.replace(/^(?![PVo]:).+\n/gm, '');
  if (!NPM.test(path)) return text;
  try {
    const { name, version } = JSON.parse(text) as Record<string, unknown>;
    return typeof name === 'string' && typeof version === 'string' ? `Name: ${name}\nVersion: ${version}` : '';
  } catch {
    return '';
  }
}

function field(record: string, name: string): string | undefined {
  return new RegExp(`^${name}[:=] *["']?(.*?)["']?\\r?$`, 'm').exec(record)?.[1] || undefined;
}

/** OSV's name for the image's distribution. */
function distributionOf(texts: ReadonlyMap<string, string>): string | undefined {
  const release = texts.get('etc/os-release') ?? texts.get('usr/lib/os-release') ?? '';
  const [alpine, debian] = [texts.get('etc/alpine-release'), texts.get('etc/debian_version')];
  const id = field(release, 'ID') ?? (alpine ? 'alpine' : 'debian');
  const [, major, minor] = /^(\d+)(?:\.(\d+))?/.exec(field(release, 'VERSION_ID') ?? alpine ?? debian ?? '') ?? [];
  if (id === 'wolfi') return 'Wolfi';
  if (id === 'chainguard') return 'Chainguard';
  if (id === 'debian') return major && `Debian:${major}`;
  if (id === 'alpine') return minor && `Alpine:v${major}.${minor}`;
  if (id !== 'ubuntu' || !minor) return undefined;
  return `Ubuntu:${major}.${minor}${Number(major) % 2 === 0 && minor === '04' ? ':LTS' : ''}`;
}

type Named = [name: string | undefined, version: string | undefined];

/** Advisories name the source package, whose version a rebuilt binary does not share. */
function dpkgSource(record: string): Named[] {
  if (/ (not-installed|config-files)$/.test(field(record, 'Status') ?? '')) return [];
  const [, name, version] = /^(\S+)(?: \((.+)\))?$/.exec(field(record, 'Source') ?? '') ?? [];
  // A container runs the host's kernel, so the kernel's advisories do not apply to its headers.
  return name === 'linux' ? [] : [[name ?? field(record, 'Package'), version ?? field(record, 'Version')]];
}

function apkOrigin(record: string): Named[] {
  return [[field(record, 'o') ?? field(record, 'P'), field(record, 'V')]];
}

/** `texts` holds the `inventoryText` of each file, and `paths` every visible file. */
export function installedPackages(
  texts: ReadonlyMap<string, string>,
  paths: ReadonlySet<string>,
): { dependencies: Dependency[]; problems: string[] } {
  const distribution = distributionOf(texts);
  const dependencies: Dependency[] = [];
  const problems = new Set<string>();
  const add = (ecosystem: string, [name, version]: Named, path: string): void => {
    const isDirect =
      PYTHON.test(path) && paths.has(path.replace(/METADATA$/, 'direct_url.json')) && path.endsWith('METADATA');
    if (name && version)
      dependencies.push({ ecosystem, name, version, origin: isDirect ? 'local' : 'registry', via: [] });
  };
  for (const [path, text] of texts) {
    const [name, version] = [field(text, 'Name'), field(text, 'Version')];
    if (NPM.test(path)) add('npm', [name, version], path);
    else if (PYTHON.test(path)) add('PyPI', [name?.toLowerCase().replace(/[-_.]+/g, '-'), version], path);
    else if (RELEASE.test(path)) continue;
    else if (!distribution)
      problems.add('The system packages were not checked: the distribution is not one that is known.');
    else
      for (const named of text.split(/\n\n+/).flatMap(DPKG.test(path) ? dpkgSource : apkOrigin))
        add(distribution, named, path);
  }
  if ([...paths].some((path) => RPM.test(path))) problems.add('The RPM packages were not checked.');
  return { dependencies, problems: [...problems] };
}
