const GLOBAL_OBJECTS = new Set(['globalThis', 'global', 'window', 'self', 'builtins', '__builtins__', 'globals()']);
/** Members through which a module is still itself. */
const TRANSPARENT = new Set(['default', 'promises', '__dict__']);
const LONGEST_NAME = 100;

const SYNONYMS = new Map([
  ['fs/promises', 'fs'],
  ['fs-extra', 'fs'],
  ['graceful-fs', 'fs'],
  ['dns/promises', 'dns'],
  ['path/posix', 'path'],
  ['posixpath', 'os.path'],
  ['posix', 'os'],
  ['nt', 'os'],
  ['node-fetch', 'fetch'],
  ['cross-fetch', 'fetch'],
  ['isomorphic-fetch', 'fetch'],
  ['buffer.Buffer', 'Buffer'],
  ['url.URL', 'URL'],
  ['module.createRequire()', 'require'],
  ['Bun.env', 'process.env'],
  ['os.environb', 'os.environ'],
]);

export function moduleApi(specifier: string): string {
  const name = specifier.startsWith('node:') ? specifier.slice('node:'.length) : specifier;
  return SYNONYMS.get(name) ?? name;
}

export function memberApi(api: string | undefined, name: string | undefined): string | undefined {
  if (api === undefined || name === undefined || api.length > LONGEST_NAME) return undefined;
  if (GLOBAL_OBJECTS.has(api)) return name;
  if (api === 'sys.modules') return moduleApi(name);
  if (TRANSPARENT.has(name)) return api;
  const dotted = `${api}.${name}`;
  return SYNONYMS.get(dotted) ?? dotted;
}

export function resultApi(api: string | undefined): string | undefined {
  return api === undefined ? undefined : (SYNONYMS.get(`${api}()`) ?? `${api}()`);
}

export function loadsModules(api: string | undefined): boolean {
  return api === 'require' || api === 'process.mainModule.require' || api === 'module._load' || api === '__import__';
}

/** Some names belong to one library only, which still tells them apart once a bundler has hidden the import. */
export function apiByName(name: string | undefined): string | undefined {
  return name === 'execSync' || name === 'spawnSync' || name === 'execFileSync' ? `child_process.${name}` : undefined;
}
