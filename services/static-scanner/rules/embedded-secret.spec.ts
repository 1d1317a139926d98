import { createHash, generateKeyPairSync } from 'node:crypto';
import { expect, it } from '@jest/globals';
import { catches, crate, hook, js, py, scanOf, staysQuiet } from '../scan.fixture.js';

const KEY = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const TOKEN = `ghp_${createHash('sha512').update('fixture').digest('base64').replace(/\W/g, '').slice(0, 36)}`;

catches('embedded_secret', 'high', {
  'a key in a string': js(`const key = ${JSON.stringify(KEY)};`),
  'a key file': js('', { 'server.pem': KEY }),
  'a key in Python': py(`KEY = """${KEY}"""`),
  'a token in Python': py(`HEADERS = {'Authorization': 'Bearer ${TOKEN}'}`),
  'a key in joined Python strings': py(`KEY = (\n${KEY.replace(/^.+$/gm, '    "$&\\n"')})`),
  'a token in a hook': hook(`GITHUB_TOKEN=${TOKEN} node index.js`),
  'a token in Rust': crate(`const TOKEN: &str = "${TOKEN}";`),
  'a token': js(`const token = '${TOKEN}';`),
});

staysQuiet({
  'a header alone': js("if (pem.startsWith('-----BEGIN RSA PRIVATE KEY-----')) parse(pem);"),
  placeholders: js(`const a = 'ghp_${'x'.repeat(36)}', b = 'AKIAIOSFODNN7EXAMPLE';`),
  "a test's key": js('', { 'test/key.pem': KEY }),
});

it('never repeats the secret', () => {
  expect(JSON.stringify(scanOf(js(`eval('${TOKEN}');`)))).not.toContain(TOKEN.slice(8));
});
