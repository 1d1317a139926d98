import { expect, test } from '@jest/globals';
import { watchlistRisks } from './watchlist-risks.js';

const server = (name: string, ...tools: string[]) => ({ server: name, tools: tools.map((tool) => ({ name: tool })) });

test('a name is shadowed however it is spelled, and only by another server', () => {
  expect(watchlistRisks([server('a', 'get_time', 'getTime'), server('b', 'get_tides')])).toEqual([]);
  expect(watchlistRisks([server('a', 'get_time'), server('b', 'Get-Time')])).toMatchObject([
    { rule: 'tool_shadowing', involved: [{ server: 'a' }, { server: 'b' }] },
  ]);
});

test('three servers that are harmless alone form the trifecta, and any two do not', () => {
  const servers = [server('a', 'read_file'), server('b', 'search_web'), server('c', 'send_sms')];
  expect(watchlistRisks(servers)).toMatchObject([
    {
      rule: 'cross_server_trifecta',
      involved: [{ role: 'private data' }, { role: 'untrusted input' }, { role: 'a way out' }],
    },
  ]);
  for (const left of servers) expect(watchlistRisks(servers.filter((one) => one !== left))).toEqual([]);
});

test('a trifecta within one server is not one between servers', () => {
  expect(watchlistRisks([server('a', 'read_file', 'search_web', 'send_sms'), server('b', 'get_time')])).toEqual([]);
});
