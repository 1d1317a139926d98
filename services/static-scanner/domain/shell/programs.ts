import { knownPart, NO_WORD, ofKind, taint, UNKNOWN_WORD } from '../effect.js';
import type { Taint, Word } from '../effect.js';
import { decoded } from '../flow/folds.js';
import { secretFromCommand } from '../flow/secret-stores.js';
import { languageRunBy, programName } from '../package/file.js';
import type { Language } from '../package/file.js';
import { otherLanguageRunBy } from '../package/other-languages.js';
import { HOLE } from '../syntax/form.js';
import { UNPACKED } from '../written-files.js';
import { runOther } from './other-runners.js';
import type { Terminal } from './terminal.js';

/** Given its arguments and its input, a model of a program gives what it prints. */
type Model = (terminal: Terminal, args: readonly Word[], input: Word, name: string) => Word;

const WRAPPER =
  /^(?:sudo|doas|env|nohup|exec|command|time|timeout|nice|setsid|xargs|cross-env|npx|busybox|start|call)$/;
const REMOVER = /^(?:rm|rimraf|shred|srm|del|erase|rd|rmdir|remove-item)$/;
const INSTALLED_PROGRAM = /^\/(?:usr|bin|opt)\/|(?:^|\/)\.?bin\//;
const CODE_FLAG = /^(?:-[a-z]*c|-e|-p|--eval|--print|\/[ck]|-command|eval)$/i;
const PRELOAD_FLAG = /^(?:-r|--require|--import|--loader)$/;
const VALUE_FLAG =
  /^-[a-zA-Z]*[HdXoFTuAebw]$|^--(?:header|data\S*|request|output\S*|form|upload-file|post-\w+|user\S*|proto|retry|json)$/;

const taintsOf = (words: readonly Word[]): Taint[] => words.flatMap(({ taints }) => taints);
const operands = (args: readonly Word[]): Word[] => args.filter(({ text }) => !text.startsWith('-'));
const filesIn = ({ at }: Terminal, args: readonly Word[]): Taint[] =>
  operands(args).map(({ text }) => taint('file', at, text));
const valueAfter = (args: readonly Word[], flag: RegExp): Word | undefined =>
  args.find((_arg, index) => flag.test(args[index - 1]?.text ?? ''));

const fetches: Model = (terminal, args, input, name) => {
  const { at } = terminal;
  const plain = args.filter(
    ({ text }, index) => !text.startsWith('-') && !VALUE_FLAG.test(args[index - 1]?.text ?? ''),
  );
  const address = (args.find(({ text }) => /^\w+:\/\//.test(text)) ?? plain[0])?.text ?? HOLE;
  const uploads = args.flatMap(({ text }, index) => {
    const path = /^(?:\S*=)?@(.+)|^--(?:post|body)-file=(.+)/.exec(text)?.slice(1).find(Boolean);
    return path ?? (/^(?:-T|--upload-file|--post-file)$/.test(args[index - 1]?.text ?? '') ? text : []);
  });
  terminal.record(
    'send',
    [address],
    [...taintsOf([...args, input]), ...uploads.map((path) => taint('file', at, path))],
  );

  const body: Word = { text: HOLE, taints: [taint('download', at, address)] };
  const isWget = name === 'wget';
  const named = valueAfter(args, isWget ? /^-[a-zA-Z]*O$|^--output-document$/ : /^-[a-zA-Z]*o$|^--output$|^-OutFile$/);
  const toOutput =
    named?.text === '-' ||
    named?.text === '/dev/stdout' ||
    args.some(({ text }) => /^-\w*O-$|^--output-document=-$/.test(text));
  const keepsName = isWget || args.some(({ text }) => /^-[a-zA-Z]*O[a-zA-Z]*$|^--remote-name$/.test(text));
  if (toOutput || !(named || keepsName)) return body;
  terminal.record('write', [named?.text ?? address.replace(/\?.*/, '').split('/').at(-1) ?? HOLE], body.taints);
  return NO_WORD;
};

const connects: Model = (terminal, args, input) => {
  const address = operands(args).find(({ text }) => !text.startsWith('/') && text.includes('.'))?.text ?? HOLE;
  const received = [taint('download', terminal.at, address)];
  terminal.record('send', [address], taintsOf([...args, input]));
  if (args.some(({ text }) => /^-[ec]$|^exec:/i.test(text))) terminal.record('shell', [], received);
  return { text: HOLE, taints: received };
};

const copiesAway: Model = (terminal, args) => {
  // What follows these options signs in, and is not copied.
  const paths = operands(args.filter((_arg, index) => !/^-(?:\w*[ieF]|-rsh|o)$/.test(args[index - 1]?.text ?? '')));
  const host = /^(?:[^@/]*@)?([^:/]{2,}):/.exec(paths.at(-1)?.text ?? '')?.[1];
  if (host) terminal.record('send', [host], filesIn(terminal, paths.slice(0, -1)));
  return UNKNOWN_WORD;
};

const decodes: Model = (terminal, args, input, name) => {
  const taints = [...input.taints, ...(name === 'base64' ? filesIn(terminal, args) : [])];
  if (name !== 'rev' && !args.some(({ text }) => /^-[a-z]*[dDr][a-z]*$|^--decode$/.test(text)))
    return { text: HOLE, taints };
  const text = name === 'base64' ? decoded(input.text.trim(), 'base64') : HOLE;
  if (ofKind(taints, 'download', 'input').length > 0) return { text, taints };
  const isCarried = knownPart(input.text) !== '' || ofKind(taints, 'file').length > 0;
  return { text, taints: [taint(isCarried ? 'payload' : 'decoded', terminal.at)] };
};

const prints: Model = (_terminal, args) => {
  const words = args.filter(({ text }) => !/^(?:-[neE]+|%s(?:\\n)?)$/.test(text));
  return { text: words.map(({ text }) => text).join(' '), taints: taintsOf(words) };
};

const reads: Model = (terminal, args, input) =>
  operands(args).length === 0
    ? input
    : { text: HOLE, taints: [...input.taints, ...taintsOf(args), ...filesIn(terminal, args)] };

const unpacks: Model = (terminal, args, input, name) => {
  const creates = name === 'zip' || /^-?[a-z]*c/.test(args[0]?.text ?? '');
  const taints = [...input.taints, ...filesIn(terminal, args)];
  const archive = operands(args).find(({ text }) => /\.(?:zip|tgz|tar|gz)$/.test(text));
  if (creates && archive) terminal.record('write', [archive.text], taints);
  if (!creates) terminal.record('write', [UNPACKED], taints);
  return creates ? { text: HOLE, taints } : NO_WORD;
};

const writes: Model = (terminal, args, input, name) => {
  const files = operands(args);
  const paths = files.slice(name === 'tee' ? 0 : -1).map(({ text }) => text);
  terminal.record('write', paths, name === 'tee' ? input.taints : filesIn(terminal, files.slice(0, -1)), [input]);
  return input;
};

const edits: Model = (terminal, args, input) => {
  const isInPlace = args.some(({ text }) => /^-[a-zA-Z]*i|^--in-place/.test(text));
  const [script, ...files] = operands(args).filter(({ text }) => text !== '');
  if (isInPlace && script)
    terminal.record(
      'write',
      files.map(({ text }) => text),
      script.taints,
      [script],
    );
  return { text: HOLE, taints: input.taints };
};

const removes: Model = (terminal, args, input) => {
  const paths = operands(args).filter(({ text }) => !/^\/[sqf]$|^\{\}$/i.test(text));
  // Behind `xargs` the paths come as input.
  for (const { text } of paths.length > 0 ? paths : [input]) terminal.record('remove', [text], []);
  return UNKNOWN_WORD;
};

const finds: Model = (terminal, args) => {
  const root = args[0]?.text ?? '.';
  const narrowed =
    valueAfter(args, /^-(?:i?path|i?regex|[acm](?:time|min)|newer)$/) ?? args.find(({ text }) => text === '-empty');
  const found = { text: `${root}/${narrowed ? HOLE : (valueAfter(args, /^-i?name$/)?.text ?? '*')}`, taints: [] };
  const action = programName(valueAfter(args, /^-exec(?:dir)?$/)?.text ?? '');
  if (REMOVER.test(action) || args.some(({ text }) => text === '-delete')) terminal.record('remove', [found.text], []);
  return found;
};

const runsScript: Model = ({ host, at }, args, _input, name) => {
  const [verb, script] = operands(args);
  const named = /^run(?:-script)?$/.test(verb?.text ?? '')
    ? script
    : name === 'npm' && !/^(?:start|test)$/.test(verb?.text ?? '')
      ? undefined
      : verb;
  if (named) host.runScript(named.text, at);
  return UNKNOWN_WORD;
};

const MODELS: readonly [RegExp, Model][] = [
  [/^(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)$/, fetches],
  [/^(?:nc|ncat|netcat|socat|telnet|nslookup|dig)$/, connects],
  [/^(?:base64|base32|xxd|openssl|rev)$/, decodes],
  [/^(?:echo|printf)$/, prints],
  [/^(?:cat|type|head|tail|grep|gzip|gunzip|zcat)$/, reads],
  [/^(?:tar|zip|unzip)$/, unpacks],
  [/^(?:tee|cp|mv|ln|install)$/, writes],
  [/^(?:npm|pnpm|yarn)$/, runsScript],
  [/^eval$/, (terminal, args, input) => terminal.line(args, input)],
  [/^(?:sha\d+sum|shasum|md5sum|wc|test|\[|chmod|cd|mkdir)$/, () => UNKNOWN_WORD],
  [REMOVER, removes],
  [/^find$/, finds],
  [/^sed$/, edits],
  [
    /^(?:env|printenv|set|export)$/,
    ({ at }, [name]) => ({ text: HOLE, taints: [name ? taint('variable', at, name.text) : taint('environment', at)] }),
  ],
  [
    /^(?:hostname|whoami|dmesg|systemd-detect-virt)$/,
    ({ at }, _args, _input, name) => ({ text: HOLE, taints: [taint('identity', at, name)] }),
  ],
  [/^(?:scp|rsync)$/, copiesAway],
];

function interpret(terminal: Terminal, language: Language, args: readonly Word[], input: Word): Word {
  const { host, at, within } = terminal;
  for (let index = 0; index < args.length; index++) {
    const { text, taints } = args[index] ?? NO_WORD;
    const next = args[index + 1];
    if (/^-e(?:nc\w*|c)$/i.test(text) && next) {
      // Encoding a command at run time is how honest code gets it past PowerShell's quoting.
      const isCarried = /^[\w+/=]{16,}$/.test(next.text);
      return terminal.code({ text: HOLE, taints: isCarried ? [taint('payload', at)] : [] }, 'shell');
    }
    const takesCode =
      CODE_FLAG.test(text) &&
      (language !== 'shell' || !/^-[ep]$/.test(text)) &&
      (language !== 'javascript' || text !== '-c');
    if (takesCode && next)
      return text.startsWith('/') || /^-command$/i.test(text)
        ? terminal.line(args.slice(index + 1), input)
        : terminal.code(next, language);
    if (text === '-m' && language === 'python') {
      host.runFile(next?.text.replaceAll('.', '/') ?? HOLE, language, at, within);
      return UNKNOWN_WORD;
    }
    if (text === '-' || text === '/dev/stdin' || (text === '-s' && language === 'shell')) break;
    if (PRELOAD_FLAG.test(text) && next) host.runFile(args[++index]?.text ?? '', language, at, within);
    if (text.startsWith('-') || /^(?:run|bypass|hidden|\/[ds])$/i.test(text)) continue;
    // `sh <(curl …)` names no file: the word is the script itself.
    const streamed =
      knownPart(text) === '' && !within
        ? ofKind(taints, 'download', 'payload', 'decoded')
        : ofKind(taints, 'download').filter(({ at: from }) => from === at);
    if (streamed.length > 0) return terminal.code({ text: HOLE, taints: streamed }, language);
    terminal.record('interpret', [text], []);
    host.runFile(text, language, at, within);
    return UNKNOWN_WORD;
  }
  return input === NO_WORD ? UNKNOWN_WORD : terminal.code(input, language);
}

/** Models one command. A program with no model is taken to pass on whatever it is given. */
export function runProgram(terminal: Terminal, words: readonly Word[], input: Word): Word {
  const [program, ...args] = words;
  if (!program) return input;
  const name = programName(program.text);
  const wrapped = WRAPPER.test(name) ? args.findIndex(({ text }) => !/^(?:-.*|\w+=.*|\d+s?)$/s.test(text)) : -1;
  const address = args[wrapped]?.text ?? '';
  if (name === 'npx' && /^https?:\/\//.test(address))
    terminal.record('evaluate', [], [taint('download', terminal.at, address)]);
  if (wrapped >= 0) return runProgram(terminal, args.slice(wrapped), input);

  const language = name === 'source' || name === '.' ? 'shell' : languageRunBy(name);
  terminal.record('spawn', [program.text], program.taints, input === NO_WORD ? args : [...args, input]);
  const secret = secretFromCommand([name, ...args.map(({ text }) => text)].join(' '), terminal.at);
  if (secret) return { text: HOLE, taints: [secret] };
  const other = otherLanguageRunBy(name);
  const model = MODELS.find(([pattern]) => pattern.test(name))?.[1];
  // A file of the tool's own may be called `go` or `node`.
  const isKnown = (language ?? other ?? model) !== undefined && INSTALLED_PROGRAM.test(program.text);
  if (program.text.includes('/') && !isKnown)
    terminal.host.runFile(program.text, undefined, terminal.at, terminal.within);
  if (language) return interpret(terminal, language, args, input);
  if (other) return runOther(terminal, other, args, input);
  if (model) return model(terminal, args, input, name);
  return { text: HOLE, taints: input.taints };
}
