import { method, sink } from './sink.js';
import type { Sink } from './sink.js';

const VERB = '(?:get|post|put|patch|delete|head|request|stream|fetch)';
const CLIENT = '(?:axios|got|ky|superagent|needle|undici|ofetch)(?:\\.(?:create|extend)\\(\\))?';
const REQUEST = 'https?\\.(?:request|get)';
const SOCKET =
  '(?:(?:net|tls)\\.(?:connect|createConnection|Socket)|(?:ws\\.)?WebSocket|ws|XMLHttpRequest|dgram\\.createSocket)';
const SIMPLE_GIT = 'simple-git(?:\\.(?:simpleGit|gitP))?\\(\\)(?:\\.(?:cwd|env)\\(\\))*';
const GIT_VERB =
  '(?:raw|clone|checkout|diff|diffSummary|show|fetch|pull|push|merge|rebase|reset|revparse|listRemote|catFile)';
const HEADERS = '0.headers 1.headers 2.headers 0.auth 1.auth 2.auth';

const fs = (names: string): string => `fs\\.(?:${names})(?:Sync)?`;

/** The first row that matches a call is the one that holds. */
export const JAVASCRIPT_SINKS: readonly Sink[] = [
  sink(
    'send',
    `fetch|axios|got|ky|ofetch|${CLIENT}\\.${VERB}|request\\.(?:post|put)|axios\\.create\\(\\)`,
    { address: '0 0.url 0.baseURL', credential: HEADERS },
    { followsRedirects: true },
  ),
  sink('send', REQUEST, { address: '0 0.hostname 0.host', credential: HEADERS }),
  sink('send', '(?:ws\\.)?WebSocket|ws', { address: '0', credential: HEADERS }),
  sink('send', 'needle', { address: '1' }),
  sink('send', `${REQUEST}\\(\\)(?:\\.on\\(\\))*\\.(?:write|end|setHeader)`, {}),
  sink('send', `${SOCKET}(?:\\(\\)(?:\\.on\\(\\))*\\.(?:write|end|send\\w*|request|open|connect))?`, {}),
  sink('send', 'superagent\\.\\w+\\(\\)\\.(?:send|query|set)|navigator\\.sendBeacon|dns\\.(?:lookup|resolve\\w*)', {}),
  sink(
    'send',
    'http2\\.connect\\(\\)\\.request(?:\\(\\)\\.(?:write|end))?|nodemailer\\.createTransport\\(\\)\\.sendMail',
    {},
  ),
  sink(
    'send',
    'form-data\\(\\)\\.submit|dns\\.Resolver\\(\\)\\.resolve\\w*|socket\\.io-client(?:\\.\\w+)?\\(\\)\\.emit',
    {},
  ),
  sink('send', '(?:discord\\.js\\.WebhookClient|@slack/webhook\\.IncomingWebhook)\\(\\)\\.send', {}),
  sink('send', '(?:@octokit/\\w+|octokit)\\.Octokit\\(\\)(?:\\.rest)?\\.(?:repos|gists|issues|git)\\.create\\w*', {}),
  method('browse', '.*\\.goto', { address: '0' }, { followsRedirects: true }),
  method('sign in', '\\w*\\.(?:[A-Z]\\w+|create|extend|createClient)', {
    address: '0.baseURL 0.baseUrl 0.prefixUrl 0.endpoint 0.host',
    credential: '0.headers 0.auth 0.token 0.apiKey 0.password',
  }),

  sink('shell', 'child_process\\.exec(?:Sync)?|shelljs\\.exec|zx\\.\\$|execa\\.\\$|(?:Bun|bun)\\.\\$', {
    command: '0',
  }),
  sink('spawn', 'execa\\.(?:execaCommand|command)(?:Sync)?', { command: '0' }, { splitsCommand: true }),
  sink('spawn', 'child_process\\.(?:spawn|execFile)(?:Sync)?|execa(?:\\.(?:execa(?:Sync)?|sync))?', {
    command: '0',
    arguments: '1',
  }),
  sink('spawn', 'cross-spawn(?:\\.sync|\\.spawn)?|Bun\\.spawn(?:Sync)?|node-pty\\.spawn', {
    command: '0',
    arguments: '1',
  }),
  sink('spawn', 'process\\.binding\\(\\)(?:\\.Process\\(\\))?\\.spawn', { command: '0.args' }),
  sink('feed', 'child_process\\.spawn\\(\\)\\.stdin\\.(?:write|end)', { data: '0' }),
  sink('wrap', `${SIMPLE_GIT}\\.${GIT_VERB}`, { arguments: '0...' }, { program: 'git' }),
  method('wrap', `\\w*[gG]it\\.${GIT_VERB}`, { arguments: '0...' }, { program: 'git', library: /^simple-git$/ }),
  sink('run file', 'child_process\\.fork|(?:worker_threads\\.)?Worker|execa\\.execaNode', { path: '0' }),
  sink('run file', 'process\\.dlopen', { path: '1' }),

  sink('evaluate', 'Function', { code: 'last' }),
  sink('evaluate', 'eval|vm\\.(?:runIn\\w+Context|runInContext|Script|compileFunction|SourceTextModule)', {
    code: '0',
  }),
  sink('evaluate', 'module(?:\\.\\w+)?(?:\\(\\))?\\._compile', { code: '0' }),
  sink('deserialize', 'node-serialize\\.unserialize|serialize-to-js\\.deserialize|funcster\\.deepDeserialize', {
    data: '0',
  }),

  sink('read', `${fs('readFile|readJson|readJSON')}|fs\\.createReadStream|Bun\\.file`, { path: '0' }),
  sink('read', 'better-sqlite3|sqlite3(?:\\.verbose\\(\\))?\\.Database|sqlite\\.DatabaseSync|level(?:\\.Level)?', {
    path: '0',
  }),
  sink('read', 'adm-zip\\(\\)\\.addLocal(?:File|Folder)|archiver\\(\\)\\.(?:file|directory)', { path: '0' }),
  sink('write', `${fs('writeFile|appendFile|outputFile|writeJson|outputJson|writeJSON')}|Bun\\.write`, {
    path: '0',
    data: '1',
  }),
  sink('copy', fs('copyFile|cp|copy|rename|move|symlink'), { source: '0', path: '1' }),
  sink('remove', `${fs('rm|rmdir|unlink|remove|emptyDir|truncate')}|(?:rimraf|del)(?:\\.\\w+)?`, { path: '0' }),
  sink('use path', `${fs('open|opendir|readdir|mkdir|ensureDir|ensureFile|chmod')}|fs\\.createWriteStream`, {
    path: '0',
  }),
  sink('use path', 'simple-git(?:\\.simpleGit)?|sharp|adm-zip|xlsx\\.readFile', { path: '0 0.baseDir' }),
  sink('use path', 'xlsx\\.writeFile', { path: '1' }),
  method('use path', '.*\\.(?:screenshot|pdf)', { path: '0.path' }, { library: /playwright|puppeteer/ }),
  method(
    'use path',
    '.*\\.(?:setInputFiles|setFiles|uploadFile|saveAs)',
    { path: 'last' },
    { library: /playwright|puppeteer/ },
  ),
  method('use path', '\\w*\\.(?:sendFile|toFile)', { path: '0' }, { library: /^(?:express|sharp)$/ }),
  sink('write to handle', '(?:.*\\.)?write', { handle: 'receiver', data: '0' }),

  method(
    'query',
    '.*\\.(?:query|execute|exec|prepare|run|all|raw|unsafe|executeQuery|createQueryJob|\\$(?:query|execute)RawUnsafe)',
    { statement: '0 0.text 0.sql 0.query 0.sqlText' },
  ),
];
