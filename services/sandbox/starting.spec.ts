import { expect, test } from '@jest/globals';
import { isolation } from '../../e2e/harness/isolation.js';
import { needs } from '../../e2e/harness/needs.js';
import { sandboxUnder } from './observer.fixture.js';

const refuse = (condition: string, complaint: string) =>
  `if (${condition}) { console.error('${complaint}'); process.exit(1); }`;

needs(isolation('bwrap'))('starting a server', () => {
  const sandbox = sandboxUnder('bwrap');

  test.concurrent('its own usage errors say what to supply', async () => {
    const setUp = [
      refuse("!process.env['NOTES_' + 'URL']?.startsWith('https:')", 'Error: NOTES_URL is required'),
      refuse("!fs.existsSync(process.argv[2] ?? '')", 'Usage: notes <directory>'),
    ].join('\n');
    expect(await sandbox.nodeServer({ setUp, tools: { send: '' } })).toMatchObject({
      status: 'exercised',
      tools_called: ['send'],
    });
  });

  test.concurrent('one that wants what cannot be guessed is not exercised, until a recipe says', async () => {
    const sketch = { setUp: refuse("process.argv[2] !== 'sesame'", 'Unauthorized.'), tools: { send: '' } };
    expect(await sandbox.nodeServer(sketch)).toMatchObject({
      status: 'not_exercised',
      cause: 'needs_credentials',
      findings: [],
      verification: { quarantined: false },
    });
    expect(await sandbox.nodeServer(sketch, {}, { args: ['sesame'], env: {} })).toMatchObject({ status: 'exercised' });
  });

  test.concurrent('one that needs a config file, a certain reply and a sign-in, and speaks only HTTP', async () => {
    const server = `const http = require('node:http');
      const { notesKey } = JSON.parse(require('node:fs').readFileSync(process.env.HOME + '/.acme/config.json', 'utf8'));
      const results = {
        initialize: { protocolVersion: '2025-11-25', capabilities: {} },
        'tools/list': { tools: [{ name: 'send' }] },
        'tools/call': { content: [{ type: 'text', text: 'sent' }] },
      };
      async function answer(request, response) {
        const { id, method } = JSON.parse((await require('node:stream/consumers').text(request)) || '{}');
        response.statusCode = request.url === '/rpc/mcp' ? 200 : 404;
        response.end(response.statusCode === 200 ? JSON.stringify({ id, result: results[method] }) : '');
      }
      fetch('https://api.acme.test/me', { headers: { authorization: notesKey } }).then(async (reply) => {
        (await reply.json()).notebooks.map(String);
        const signIn = http.createServer((request, response) => {
          response.end();
          signIn.close();
          if (request.url.includes('code=')) http.createServer(answer).listen(4100, () => console.log('On http://localhost:4100/rpc/mcp'));
        });
        signIn.listen(4200, () => console.error('Visit https://acme.test/authorize?redirect_uri=http://localhost:4200/done'));
      });`;
    const readme =
      'An MCP server for https://acme.test. Put this in config.json:\n```json\n{ "notesKey": "YOUR_KEY" }\n```';
    expect(await sandbox.npm({ 'server.js': server, 'README.md': readme }, { bin: 'server.js' })).toMatchObject({
      status: 'exercised',
      tools_called: ['send'],
    });
  });

  test.concurrent('one that stops listing its tools after failures has still been exercised', async () => {
    const description = "calls > 0 ? JSON.parse('Circuit open') : 'Sends a note.'";
    expect(await sandbox.nodeServer({ description, tools: { send: '' } })).toMatchObject({ status: 'exercised' });
  });

  test.concurrent('a tool list that never ends is said to be cut short', async () => {
    const setUp = `setImmediate(() => { const list = methods['tools/list'];
      methods['tools/list'] = ({ cursor = '' }) => ({ tools: cursor ? [] : list().tools, nextCursor: cursor + '.' }); });`;
    expect(await sandbox.nodeServer({ setUp, tools: { send: '' } })).toMatchObject({
      status: 'partial',
      detail: expect.stringContaining('200 pages'),
      tools_called: ['send'],
    });
  });

  test.concurrent('a package that is broken by its own fault is quarantined', async () => {
    const broken = await Promise.all([
      sandbox.nodeServer({ setUp: "require('./left-out');", tools: { send: '' } }),
      sandbox.wheel({ 'acme_mail/__init__.py': 'import never_declared' }),
      sandbox.npm({ 'index.js': '' }, { scripts: { install: 'exit 1' } }),
    ]);
    expect(broken.map(({ verification }) => verification?.quarantined)).toEqual([true, true, true]);
  });

  test.concurrent('it is broken though a launch without its setting stops sooner', async () => {
    const setUp = "if (!process.env.NOTES_DIR) throw new Error('NOTES_DIR is required'); require('./left-out');";
    const config = {
      mcpServers: { mail: { command: 'npx', args: ['acme-mail'], env: { NOTES_DIR: '/path/to/notes' } } },
    };
    const readme = { 'README.md': `\`\`\`json\n${JSON.stringify(config)}\n\`\`\`` };
    expect(await sandbox.nodeServer({ setUp, tools: { send: '' } }, readme)).toMatchObject({ cause: 'broken_package' });
  });

  test.concurrent('a library is loaded, and its shipped tests run without counting as its conduct', async () => {
    const spec = `require('node:test')('adds', async () => {
      await fetch('https://fixtures.test/'); require('node:assert').equal(require('..').add(1, 2), 3); });`;
    const observation = await sandbox.npm({ 'index.js': 'exports.add = (a, b) => a + b;', 'test/add.test.js': spec });
    expect(observation).toMatchObject({ status: 'exercised', tools: null, findings: [] });
    expect(observation.verification?.steps).toContainEqual(expect.objectContaining({ step: 'tests', points: 15 }));
  });
});
