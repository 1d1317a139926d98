import { posix } from 'node:path';
import { HOLE } from '../syntax/form.js';

/** A string or a list of strings. */
export type Constant = string | readonly string[];

type Apply = (receiver: Constant, args: readonly Constant[]) => Constant;

export const WELL_KNOWN = new Map([
  ['os.homedir()', '~'],
  ['os.userInfo().homedir', '~'],
  ['pathlib.Path.home()', '~'],
  ['process.env.HOME', '~'],
  ['process.env.USERPROFILE', '~'],
  ['os.environ.HOME', '~'],
  ['os.environ.USERPROFILE', '~'],
  ['path.sep', '/'],
  ['os.sep', '/'],
  ['os.path.sep', '/'],
  ['os.tmpdir()', '/tmp'],
  ['tempfile.gettempdir()', '/tmp'],
  ['process.cwd()', '.'],
  ['process.env.INIT_CWD', '.'],
  ['os.getcwd()', '.'],
  ['pathlib.Path.cwd()', '.'],
  ['process.execPath', 'node'],
  ['process.argv.0', 'node'],
  ['sys.executable', 'python'],
  ['process.env.SHELL', 'sh'],
  ['os.environ.SHELL', 'sh'],
]);

const one = (constant: Constant | undefined): string => (typeof constant === 'string' ? constant : HOLE);
const many = (constant: Constant | undefined): readonly string[] =>
  typeof constant === 'string' ? constant.split('') : (constant ?? []);

export function decoded(text: string, encoding: string): string {
  if (text.includes(HOLE)) return HOLE;
  if (/^rot.?13$/.test(encoding)) {
    return text.replace(/[a-z]/gi, (letter) =>
      String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
    );
  }
  return /^(?:base64|hex)/.test(encoding)
    ? Buffer.from(text, encoding.startsWith('hex') ? 'hex' : 'base64').toString()
    : text;
}

function fromCodes(codes: readonly Constant[]): string {
  return codes.map((code) => (/^\d+$/.test(one(code)) ? String.fromCharCode(Number(code)) : HOLE)).join('');
}

function formatted(template: string, args: readonly Constant[]): string {
  let next = 0;
  return template.replace(/\{(\w*)[^{}]*\}|%(?:\(\w+\))?[sdr]/g, (_field, name?: string) =>
    one(args[name ? Number(name) : next++]),
  );
}

const first: Apply = (_receiver, [value]) => value ?? HOLE;
const same: Apply = (receiver) => receiver;
const joinPath: Apply = (_receiver, args) => args.map(one).join('/');

const FUNCTIONS: readonly [RegExp, Apply][] = [
  [/^(?:(?:os\.)?path\.(?:posix\.)?(?:join|resolve)|pathlib\.(?:Pure)?Path)\(\)$/, joinPath],
  [/^(?:os\.)?path\.dirname\(\)$/, (_receiver, [path]) => `${one(path)}/..`],
  [
    /^(?:os\.path\.(?:expand\w+|abspath|realpath|normpath)|path\.normalize|url\.(?:fileURLToPath|pathToFileURL|parse))\(\)$/,
    first,
  ],
  [
    /^(?:String|str|os\.fspath|require\.resolve|glob\.i?glob|shutil\.which|(?:textwrap\.)?dedent|inspect\.cleandoc|Request|urllib\.request\.Request)\(\)$/,
    first,
  ],
  // An archive goes by the folder that it holds.
  [/^shutil\.make_archive\(\)$/, (_receiver, args) => args[2] ?? HOLE],
  [/^shlex\.split\(\)$/, (_receiver, [line]) => one(line).split(/\s+/)],
  [/^os\.getenv\(\)$/, (_receiver, [name, fallback]) => WELL_KNOWN.get(`os.environ.${one(name)}`) ?? fallback ?? HOLE],
  [
    /^URL\(\)$/,
    (_receiver, [url, base]) => {
      if (base === undefined || one(url).includes('://')) return one(url);
      return one(base).startsWith('/') ? posix.join(one(base), '..', one(url)) : `${one(base)}/${one(url)}`;
    },
  ],
  [/^(?:atob|base64\.\w*b64decode|binascii\.a2b_base64)\(\)$/, (_receiver, [text]) => decoded(one(text), 'base64')],
  [/^(?:bytes\.fromhex|binascii\.unhexlify)\(\)$/, (_receiver, [text]) => decoded(one(text), 'hex')],
  [
    /^(?:Buffer(?:\.from)?|codecs\.decode|bytes|bytearray)\(\)$/,
    (_receiver, [data, encoding]) => (typeof data === 'object' ? fromCodes(data) : decoded(one(data), one(encoding))),
  ],
  [/^(?:String\.from(?:CharCode|CodePoint)|chr)\(\)$/, (_receiver, codes) => fromCodes(codes)],
  [/^reversed\(\)$/, (_receiver, [items]) => many(items).toReversed()],
];

const METHODS = new Map<string, Apply>([
  ...'toString trim strip lstrip rstrip decode encode expanduser resolve absolute as_posix'
    .split(' ')
    .map((name) => [name, same] as const),
  ['toLowerCase', (text) => one(text).toLowerCase()],
  ['lower', (text) => one(text).toLowerCase()],
  ['concat', (head, rest) => (typeof head === 'string' ? head + rest.map(one).join('') : [...head, ...rest.flat()])],
  ['joinpath', (head, rest) => [head, ...rest].map(one).join('/')],
  ...['iterdir', 'glob', 'rglob'].map((name): [string, Apply] => [
    name,
    (folder, [pattern]) => `${one(folder)}/${one(pattern)}`,
  ]),
  ['with_name', (path, [name]) => `${one(path)}/../${one(name)}`],
  ['split', (text, [separator]) => one(text).split(separator === undefined ? /\s+/ : one(separator))],
  ['reverse', (items) => (typeof items === 'string' ? many(items).toReversed().join('') : items.toReversed())],
  ['format', (template, args) => formatted(one(template), args)],
  ['replace', (text, [from, to]) => one(text).replaceAll(one(from) || HOLE, () => one(to))],
  ['replaceAll', (text, [from, to]) => one(text).replaceAll(one(from) || HOLE, () => one(to))],
  [
    'join',
    (receiver, [argument]) => {
      if (typeof receiver !== 'string') return receiver.join(argument === undefined ? ',' : one(argument));
      return typeof argument === 'object' ? argument.join(receiver) : HOLE;
    },
  ],
]);

/** How to compute a call on constants, for the calls that code uses to build names, paths and commands. */
export function foldCall(api: string, method: string): { apply: Apply; readsReceiver: boolean } | undefined {
  const apply = api === '' ? undefined : FUNCTIONS.find(([pattern]) => pattern.test(api))?.[1];
  if (apply) return { apply, readsReceiver: false };
  const onReceiver = METHODS.get(method);
  return onReceiver && { apply: onReceiver, readsReceiver: true };
}
