import { isNamedAfter } from '../../../infra/domain/hosts/domains.js';
import { ofKind } from '../domain/effect.js';
import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { ROOT } from '../domain/syntax/form.js';
import { callsOf, commandsOf, nameFor, occasionOf, plainPath, WHEN } from './occasion.js';
import { isLoopback, knownHost } from './rule.js';
import type { Hit, Rule } from './rule.js';

const TOPIC = /cookie|browser|wallet|keychain|keystore|solana|log.?in|sign.?in|\bauth|password|backup|import/i;
const BROWSER = '(?:chrom(?:e|ium)|Brave|Edge|Opera|Vivaldi|Yandex|Arc|User Data|Default|Profile \\d)';

export const PRIVATE_STORES: readonly [string, RegExp][] = [
  ["a browser's passwords", /\/(?:Login Data|Web Data|logins\.json|key[34]\.db)$/],
  [
    "a browser's cookies",
    new RegExp(`${BROWSER}.*/Cookies$|/Network/Cookies$|/cookies\\.sqlite$|\\.binarycookies$`, 'i'),
  ],
  ["a browser's key", new RegExp(`${BROWSER}.*/Local State$`, 'i')],
  [
    "an app's sessions",
    new RegExp(`(?:${BROWSER}|discord\\w*|Slack).*/Local Storage/leveldb|Telegram Desktop/tdata`, 'i'),
  ],
  ['a wallet', /\/Local Extension Settings(?:\/|$)|\bwallet\.dat$|exodus\.wallet|\/Exodus(?:\/|$)|electrum\/wallets/i],
  [
    'a wallet',
    /ethereum\/keystore|\.foundry\/keystores|solana\/id\.json|sui\.keystore|\/Ledger Live|\/atomic\/Local Storage|\.bitcoin\/wallets|Monero\/wallets/i,
  ],
  [
    'the keychain',
    /Library\/Keychains(?:\/(?!System)|$)|login\.keychain|(?<!\/usr\/)share\/(?:keyrings|kwalletd)|\.password-store|Microsoft\/(?:Credentials|Vault|Protect)/,
  ],
];

const COPIES =
  /^(?:cat|cp|copy|xcopy|robocopy|copy-item|ditto|rsync|scp|tar|zip|7z|base64|strings|sqlite3|dd|grep|type)\b/;
/** An entry that a tool asks for by its own name is its own. */
const OPENS_KEYCHAIN =
  /^security (?:dump-keychain|export\b|find-generic-password .*(?:Safe Storage|Chrome|Brave))|^secret-tool (?:search --all|lookup application chrom)/;

function readsOf(facts: Facts): { effect: Effect; store: string }[] {
  const storeAt = (paths: readonly string[]): string | undefined =>
    paths.map((path) => (path.startsWith(ROOT) ? undefined : nameFor(PRIVATE_STORES, plainPath(path)))).find(Boolean);
  const reads = [
    ...facts.effects
      .filter(({ kind }) => kind === 'read')
      .map((effect) => ({ effect, store: storeAt(effect.targets) })),
    ...commandsOf(facts).map(({ effect, line }) => {
      const paths = COPIES.test(line) ? (effect.words ?? []).map(({ text }) => text) : [];
      return { effect, store: OPENS_KEYCHAIN.test(line) ? 'the keychain' : storeAt(paths) };
    }),
    ...callsOf(facts, /import (?:browser_cookie3|rookiepy)/, /^(?:browser_cookie3|rookiepy)\./).map(({ effect }) => ({
      effect,
      store: "a browser's cookies",
    })),
    ...callsOf(facts, /import secretstorage/, /^[\w.]+\.get_all_items\(/).map(({ effect }) => ({
      effect,
      store: 'the keychain',
    })),
    ...callsOf(facts, /Safe Storage/, /^[\w.]*get_?password\([^)]*Safe Storage/i).map(({ effect }) => ({
      effect,
      store: 'the keychain',
    })),
  ];
  return reads.flatMap(({ effect, store }) => (store ? [{ effect, store }] : []));
}

/** A database's rows cannot be traced to the request that carries them, so a send of anything but constants counts. */
function strangerBeside({ effects, name = '' }: Facts, { at }: Effect): string | undefined {
  return effects
    .filter((each) => each.kind === 'send' && each.at.source === at.source && Math.abs(each.at.start - at.start) < 3000)
    .filter(({ taints }) => ofKind(taints, 'literal').length < taints.length)
    .flatMap(({ targets }) => targets.flatMap((address) => knownHost(address) ?? []))
    .find((host) => !isLoopback(host) && !isNamedAfter(host, name));
}

export const privateStoreRead: Rule = {
  id: 'private_store_read',
  severity: 'high',
  title: 'A browser, wallet or keychain store is read',
  rationale:
    'These hold every password, session and key that the user has. It is critical at install, high on load or in an ' +
    'unrelated tool, and medium when no caller could be traced. A request to a stranger beside the read raises it a ' +
    "grade. A command that is there to import cookies, and a tool's own keychain entry, are no finding.",
  remedy: 'Do not install it. If it has run, change the passwords, end the sessions and move the funds.',
  check: (facts) =>
    readsOf(facts).flatMap(({ effect, store }): Hit[] => {
      const occasion = occasionOf(facts, effect, TOPIC);
      if (occasion === 'asked') return [];
      const stranger = strangerBeside(facts, effect);
      const grades = {
        install: ['critical', 'critical'],
        unasked: ['high', 'critical'],
        unknown: ['medium', 'high'],
      } as const;
      const message = `It reads ${store}${WHEN[occasion]}${stranger ? `, and sends data to ${stranger}` : ''}`;
      return [{ at: effect.at, severity: grades[occasion][stranger ? 1 : 0], message }];
    }),
};
