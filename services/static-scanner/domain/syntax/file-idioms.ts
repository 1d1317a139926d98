import type { Builder } from './builder.js';
import { lastName } from './form.js';
import type { Call, Expr, Span } from './form.js';

/** Methods that take a file's content into their receiver, which is then that content as far as a trace goes. */

const NEAR = 40;

function latest({ unit, routine }: Builder, test: (callee: Expr) => boolean): Call | undefined {
  return unit.calls.slice(-NEAR).findLast(({ within, callee }) => within === routine && test(callee));
}

function opensArchive(callee: Expr): boolean {
  const owner = callee.op === 'member' ? lastName(callee.of) : '';
  return /^(?:Zip|Tar)File$/.test(lastName(callee)) || (owner === 'tarfile' && lastName(callee) === 'open');
}

export function takeInFile(build: Builder, method: string, receiver: Expr, path: Expr, span: Span): void {
  const outside = (api: string, ...args: Expr[]): Call => build.call({ op: 'api', api }, args, undefined, span);
  if (build.unit.language === 'javascript') {
    if (/^addLocalF|^directory$/.test(method)) build.assign(receiver, outside('fs.readFileSync', path));
    return;
  }
  if (method === 'read' && latest(build, (callee) => lastName(callee).endsWith('ConfigParser')))
    return build.assign(receiver, outside('open', path));
  const archive = method === 'add' || method === 'write' ? latest(build, opensArchive) : undefined;
  const holder = archive?.named?.fields.find(({ key }) => key === 'fileobj')?.value ?? archive?.args[0];
  if (!holder) return;
  if (latest(build, (callee) => lastName(callee) === 'BytesIO')) build.assign(holder, outside('open', path));
  else outside('shutil.copy', path, holder);
}

export const TAKES_IN_FILE = new Set(['addLocalFile', 'addLocalFolder', 'directory', 'read', 'add', 'write']);
