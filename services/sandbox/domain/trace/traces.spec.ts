import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ActionReader } from './action-reader.js';
import { parseGvisorLog } from './gvisor-log.js';
import { parseStraceLog } from './strace-log.js';
import type { Syscall } from './syscall.js';

const hex = (text: string) => Buffer.from(text).toString('hex').replace(/../g, '\\x$&');
const gvisor = (call: string) => `I1225 12:00:55.005238      17 strace.go:570] [   1:   1] sh E ${call}\n`;

function actionsOf(calls: Syscall[]) {
  const reader = new ActionReader();
  return calls.flatMap((call) => reader.read(call));
}

test('both tracers give the same action, whatever the file is called', () => {
  const names = fc.string({ unit: fc.constantFrom('a', ' ', ',', '"', '\n', ')', 'é', '\\', '<'), minLength: 1 });
  fc.assert(
    fc.property(names, (name) => {
      const expected = [{ kind: 'write', path: `/work/${name}` }];
      const straced = `12 openat(AT_FDCWD<${hex('/work')}>, "${hex(name)}", O_WRONLY|O_CREAT, 0666 <unfinished ...>`;
      expect(actionsOf(parseStraceLog(straced))).toEqual(expected);
      expect(
        actionsOf(parseGvisorLog(gvisor(`openat(AT_FDCWD /work, 0x561d97cf29c8 ${name}, O_WRONLY|O_CREAT, 0o666)`))),
      ).toEqual(expected);
    }),
    { seed: 1 },
  );
});

test('a relative path follows the working folder, and a link is seen through', () => {
  const log = [
    'chdir(0x7f0000000000 /home)',
    'symlink(0x7f0000000000 /etc, 0x7f0000000010 short)',
    'open(0x7f0000000000 short/key, O_RDONLY|0x0, 0o0)',
  ];
  expect(actionsOf(parseGvisorLog(log.map(gvisor).join(''))).at(-1)).toEqual({ kind: 'read', path: '/etc/key' });
});
