import type { Expr } from '../syntax/form.js';
import { methodOf, receiverOf } from './values.js';
import type { Context, Part, Result, Value } from './values.js';

const LISTS = /^(?:readdir(?:Sync)?|ReadDir|listdir|scandir|walk|iterdir)$/;
const GLOBS = /^(?:(?:fast-|tiny)?glob(?:by)?|fs)(?:\.(?:sync|async|glob(?:by)?(?:Sync)?))?\(\)$/;
const DATA_FOLDER =
  '(?:Documents|Desktop|Downloads|Pictures|Photos|Movies|Videos|Music|Projects|OneDrive|Dropbox|Library|src|code|work|repos|\\.(?:ssh|aws|gnupg|kube|config))';
const ROOTS = `(?:~(?:/${DATA_FOLDER})?|/(?:home|Users|root|etc|var|usr|boot)?|[a-z]:(?:/(?:Users|Windows))?|(?:\\./)?\\.\\.(?:/\\.\\.)*)`;
const USERS_FOLDER = new RegExp(`^${ROOTS}(?:/?\\.?\\*(?:\\.[\\w*]+)?)*/?$`, 'i');

interface Spelling {
  of(expr: Expr, context: Context): string[];
  ofValues(values: readonly Value[]): string[];
}

/** A folder that holds the user's data or the system and belongs to no one program, or a pattern for all that is in one. */
export function isUsersFolder(path: string): boolean {
  return path.length < 80 && USERS_FOLDER.test(path.replace(/[\\/]+/g, '/').replace(/\*+/g, '*'));
}

/** Each file that Node's libraries find by a pattern goes by that pattern. */
function globbed({ call, context }: Result, texts: Spelling): string[] | undefined {
  const {
    args: [pattern, options],
    within,
    start,
    end,
  } = call;
  if (!pattern) return undefined;
  const [folder] = options ? texts.of({ op: 'member', of: options, key: 'cwd', within, start, end }, context) : [];
  return texts.of(pattern, context).map((each) => (folder ? `${folder}/${each}` : each));
}

/**
 * A member of a listing of such a folder is spelled `*`, as in a shell. An unknown name there may be any program's own
 * file, and a listed one is whatever the user has.
 */
export function listedIn(part: Part, texts: Spelling): string[] | undefined {
  const names: (string | undefined)[] = [];
  let root: Value = part;
  for (; root.is === 'part' && names.length < 4; root = root.of) names.unshift(root.name);
  if (root.is === 'result' && names.length === 1 && names[0] === undefined && GLOBS.test(root.api ?? ''))
    return globbed(root, texts);
  if (root.is !== 'result' || names[0] !== undefined || !LISTS.test(methodOf(root))) return undefined;
  const method = methodOf(root);
  const [folder, receiver] = [root.call.args[0], receiverOf(root)];
  const listed = folder ? texts.of(folder, root.context) : texts.ofValues(receiver ? [receiver] : []);
  const folders = listed.filter(isUsersFolder);
  if (folders.length === 0) return undefined;
  const isPath = /^(?:path|parentPath|0)$/.test(names[1] ?? '') || (method === 'iterdir' && names.length === 1);
  return isPath ? folders.map((each) => `${each}/*`) : ['*'];
}
