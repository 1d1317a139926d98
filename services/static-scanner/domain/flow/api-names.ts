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

function memberApi(api: string, name: string): string {
  if (GLOBAL_OBJECTS.has(api)) return name;
  if (api === 'sys.modules') return moduleApi(name);
  if (TRANSPARENT.has(name)) return api;
  const dotted = `${api}.${name}`;
  return SYNONYMS.get(dotted) ?? dotted;
}

/** Builds dotted names, each of them once: joining and hashing them anew is most of what an outside member costs. */
export class ApiNames {
  private readonly members = new Map<string, Map<string, string>>();
  private readonly results = new Map<string, string>();

  member(api: string | undefined, name: string | undefined): string | undefined {
    if (api === undefined || name === undefined || api.length > LONGEST_NAME) return undefined;
    let members = this.members.get(api);
    if (!members) this.members.set(api, (members = new Map<string, string>()));
    let member = members.get(name);
    if (member === undefined) members.set(name, (member = memberApi(api, name)));
    return member;
  }

  result(api: string | undefined): string | undefined {
    if (api === undefined) return undefined;
    let result = this.results.get(api);
    if (result === undefined) this.results.set(api, (result = SYNONYMS.get(`${api}()`) ?? `${api}()`));
    return result;
  }
}

export function loadsModules(api: string | undefined): boolean {
  return api === 'require' || api === 'process.mainModule.require' || api === 'module._load' || api === '__import__';
}

/** Some names belong to one library only, which still tells them apart once a bundler has hidden the import. */
export function apiByName(name: string | undefined): string | undefined {
  return name === 'execSync' || name === 'spawnSync' || name === 'execFileSync' ? `child_process.${name}` : undefined;
}
