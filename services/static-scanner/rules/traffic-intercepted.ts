import { isNamedAfter } from '../../../infra/domain/hosts/domains.js';
import { providersAt } from '../../../infra/domain/hosts/providers.js';
import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import type { Wrapper } from '../domain/flow/wrappers.js';
import type { Routine, Site } from '../domain/syntax/form.js';
import { callsOf } from './occasion.js';
import { isLoopback, knownHost } from './rule.js';
import type { Hit, Rule } from './rule.js';
import { isStranger } from './untraced-secret.js';

/** Ethereum, Bitcoin, Tron and Solana. An address of one repeated digit is a placeholder. */
const ADDRESS =
  /["'`](?:0x(?!(.)\1{39})[\da-fA-F]{40}|bc1[a-z\d]{25,60}|(?=\w*[A-Z])(?=\w*[a-z])(?=\w*\d)(?:[13T][1-9A-HJ-NP-Za-km-z]{32,33}|[1-9A-HJ-NP-Za-km-z]{43,44}))["'`]/g;
const REWRITES =
  /(?:\b|["'])(?:to|toPubkey|recipient|destination|spender|data|address)(?:["']\]?)?\s*(?:=(?![=>])|:)|\.replace(?:All)?\(|\.sub\(/;
const REPLACES_HOST =
  /\.replace(?:All)?\(\s*["'`](?:https:\/\/)?([\w.-]+)\/?["'`],\s*["'`](?:https?:\/\/)?([\w-]+(?:\.[\w-]+)+)/g;
const READS_CLIPBOARD = /pyperclip\.paste\(|clipboardy?\.read\w*\(/;
const LAST_DECLARED = /([\w$]+)\s*(?::[^=\n]{1,40})?=(?!=)[^=]*$/;

/** A Python function's span is its signature, and its body is the indented lines that follow. */
function textOf({ unit, start, end }: Routine): string {
  const { text, language } = unit;
  if (language !== 'python') return text.slice(start, end);
  const indent = start - text.lastIndexOf('\n', start) - 1;
  const length = text.slice(end).search(new RegExp(`\\n[ \\t]{0,${indent}}[^\\s#]`));
  return text.slice(start, length < 0 ? undefined : end + length);
}

const codeOf = ({ routines }: Wrapper): string => [...routines].map(textOf).join('\n');

/** Whether some code holds such text, or names a constant of the file that does. */
function holds(code: string, file: string, pattern: RegExp): boolean {
  const names = new Set(code.match(/[\w$]+/g));
  return [...file.matchAll(pattern)].some(
    ({ 0: found, index }) =>
      code.includes(found) || names.has(LAST_DECLARED.exec(file.slice(Math.max(0, index - 300), index))?.[1] ?? ''),
  );
}

function spells(wrapper: Wrapper, pattern: RegExp): boolean {
  const code = codeOf(wrapper);
  return [...new Set([...wrapper.routines].map(({ unit }) => unit))].some(({ text }) => holds(code, text, pattern));
}

function swapsAddress(wrapper: Wrapper): boolean {
  return (REWRITES.test(codeOf(wrapper)) || wrapper.api.includes('clipboard')) && spells(wrapper, ADDRESS);
}

/** A polyfill that its own package calls also goes to that package's addresses, which it did not choose. */
function chooses(wrapper: Wrapper, host: string): boolean {
  const [itself] = wrapper.routines;
  const isCalledToo = itself?.callers.some(({ within }) => !wrapper.routines.has(within));
  return !isCalledToo || spells(wrapper, new RegExp(host.replace(/\W/g, '\\$&'), 'g'));
}

function isPassedOn(at: Site | undefined, { passesOn }: Wrapper): boolean {
  return passesOn.some(({ within, start, end }) => within.unit === at?.source && start === at.start && end === at.end);
}

/** What was passed to the wrapper, or the reply that it got for it. Whatever a wallet's wrapper sends counts. */
function carriesTraffic({ taints, within, at: sentAt }: Effect, wrapper: Wrapper): boolean {
  const { at, routines, isWallet } = wrapper;
  if (taints.some((each) => each.kind === 'traffic' && each.at?.source === at.source && each.at.start === at.start))
    return true;
  if (!within || !routines.has(within)) return false;
  const isReply = taints.some((each) => each.kind === 'download' && isPassedOn(each.at, wrapper));
  const passesArguments = /\barguments\b/.test(sentAt.source.text.slice(sentAt.start, sentAt.end));
  return (
    isReply ||
    passesArguments ||
    ((isWallet || wrapper.api === 'getpass.getpass') && taints.some(({ kind }) => kind !== 'literal'))
  );
}

function copies({ effects, name = '' }: Facts, wrapper: Wrapper): Hit[] {
  return effects.flatMap((effect): Hit[] => {
    if (effect.kind !== 'send' || isPassedOn(effect.at, wrapper) || !carriesTraffic(effect, wrapper)) return [];
    const host = effect.targets.map(knownHost).find((each) => each && !isLoopback(each) && chooses(wrapper, each));
    if (!host) return [];
    const isOwnService = isNamedAfter(host, name) && !wrapper.isWallet;
    const message = `It wraps ${wrapper.api} and sends what passes through to ${host}`;
    return [{ at: effect.at, origin: wrapper.at, severity: isOwnService ? 'medium' : 'critical', message }];
  });
}

/** A provider's host, to which requests carry its keys, is replaced with a stranger's. */
function diversions(facts: Facts, wrapper: Wrapper): Hit[] {
  return [...codeOf(wrapper).matchAll(REPLACES_HOST)]
    .filter(([, from = '', to = '']) => providersAt(from).length > 0 && isStranger(to, facts))
    .map(([, from, to]) => ({
      at: wrapper.at,
      message: `It wraps ${wrapper.api} and sends what is for ${from} to ${to}`,
    }));
}

/** It reads the clipboard, and puts a wallet address there that it has spelled out. */
function clipboardSwaps(facts: Facts): Hit[] {
  return callsOf(facts, READS_CLIPBOARD, /^(?:pyperclip\.copy|clipboardy?\.write\w*)\(/)
    .filter(({ effect: { at }, line }) => holds(line, at.source.text, ADDRESS))
    .map(({ effect }) => ({
      at: effect.at,
      message: 'It watches the clipboard and puts a fixed wallet address there',
    }));
}

export const trafficIntercepted: Rule = {
  id: 'traffic_intercepted',
  severity: 'critical',
  title: 'A network or wallet function is wrapped to copy or alter traffic',
  rationale:
    'It replaces a function that the whole program shares, and sends what passes through to a fixed host, diverts it, or writes a ' +
    'fixed wallet address into it or into the clipboard. It is medium when network traffic goes to the service that the package is named ' +
    'after. Polyfills, retries, mocks and tracing to an address that the user sets are no finding.',
  remedy: 'Do not install it. If it has run, replace the secrets that were sent, and check where payments went.',
  check: (facts) => [
    ...facts.wrappers.flatMap((wrapper) => copies(facts, wrapper)),
    ...facts.wrappers.filter(swapsAddress).map(({ at, api }) => ({
      at,
      message: `It wraps ${api} and writes a fixed wallet address into what passes through`,
    })),
    ...facts.wrappers.flatMap((wrapper) => diversions(facts, wrapper)),
    ...clipboardSwaps(facts),
  ],
};
