import { method, sink } from './sink.js';
import type { Sink } from './sink.js';

const VERB = '(?:get|post|put|patch|delete|head)';
const FOLLOWS = '(?:requests|aiohttp|urllib3)(?:\\.(?:Session|session|ClientSession|PoolManager)\\(\\))?';
const HTTPX = 'httpx(?:\\.(?:Client|AsyncClient)\\(\\))?';
const SOCKET =
  '(?:socket\\.(?:socket|create_connection)|http\\.client\\.HTTPS?Connection|smtplib\\.SMTP(?:_SSL)?' +
  '|websockets?\\.(?:connect|create_connection))';
const credential = 'headers auth cookies';

/** The first row that matches a call is the one that holds. */
export const PYTHON_SINKS: readonly Sink[] = [
  sink('send', `${FOLLOWS}\\.${VERB}`, { address: '0 url', credential }, { followsRedirects: true }),
  sink('send', `${FOLLOWS}\\.request`, { address: '1 url', credential }, { followsRedirects: true }),
  sink('send', `${HTTPX}\\.${VERB}`, { address: '0 url', credential }),
  sink('send', `${HTTPX}\\.(?:request|stream)`, { address: '1 url', credential }),
  sink(
    'send',
    'urllib2?\\.(?:request\\.)?urlretrieve',
    { address: '0 url', path: '1 filename' },
    { followsRedirects: true },
  ),
  sink(
    'send',
    'urllib2?\\.(?:request\\.)?urlopen|urllib\\.request\\.build_opener\\(\\)\\.open',
    { address: '0 url', credential: '0' },
    { followsRedirects: true },
  ),
  sink('send', `${SOCKET}(?:\\(\\)\\.(?:write|send\\w*|request|open|connect))?`, {}),
  sink('send', 'dns\\.resolver\\.resolve|socket\\.(?:gethostbyname|getaddrinfo)', {}),
  sink('send', 'ftplib\\.FTP(?:_TLS)?\\(\\)\\.stor\\w+|asyncio\\.open_connection\\(\\)\\.1\\.write', {}),
  sink('send', 'boto3\\.client\\(\\)\\.put_object', {}),
  method('browse', '.*\\.goto|\\w*driver\\.get', { address: '0 url' }, { followsRedirects: true }),
  method('browse', '.*\\.convert_ur[il]', { address: '0' }, { followsRedirects: true, library: /^markitdown/ }),
  method('sign in', '\\w*\\.[A-Z]\\w+', {
    address: 'base_url url host endpoint',
    credential: 'headers auth token api_key password',
  }),

  sink('shell', 'os\\.(?:system|popen)|(?:subprocess|commands)\\.get(?:status)?output', { command: '0 cmd command' }),
  sink('shell', 'asyncio\\.(?:subprocess\\.)?create_subprocess_shell', { command: '0 cmd' }),
  sink('spawn', 'subprocess\\.(?:run|call|check_call|check_output|Popen)|pty\\.spawn|anyio\\.run_process', {
    command: '0 args',
  }),
  sink('spawn', 'os\\.(?:exec[lv]p?e?|startfile)|asyncio\\.(?:subprocess\\.)?create_subprocess_exec', {
    command: '0',
    arguments: '1...',
  }),
  sink('spawn', 'pexpect\\.(?:spawn|run)', { command: '0' }, { splitsCommand: true }),
  sink('feed', 'subprocess\\.Popen\\(\\)\\.(?:stdin\\.write|communicate)', { data: '0 input' }),
  method(
    'wrap',
    'git\\.(?!Repo$|Git$|custom_environment$|update_environment$)\\w+',
    { arguments: '0...' },
    { program: 'git', library: /^git\b/ },
  ),
  method('wrap', '\\w+\\.iter_commits', { arguments: '0 rev' }, { program: 'git', library: /^git\b/ }),
  sink('run file', 'runpy\\.run_path|ctypes\\.(?:CDLL|WinDLL|\\w+\\.LoadLibrary)', { path: '0' }),

  sink('evaluate', 'eval|exec|types\\.FunctionType', { code: '0' }),
  sink('deserialize', '(?:c?[pP]ickle|_pickle|dill|cloudpickle|marshal)\\.(?:loads?|Unpickler)', { data: '0' }),
  sink('deserialize', 'jsonpickle\\.decode|yaml\\.unsafe_load(?:_all)?', { data: '0' }),

  sink('read', '(?:io\\.|codecs\\.|aiofiles\\.)?open|sqlite3\\.connect', { path: '0 file' }),
  sink('read', 'pathlib\\.(?:.*\\.)?read_(?:text|bytes)', { path: 'receiver' }),
  sink('read', 'zipfile\\.ZipFile\\(\\)\\.write', { path: '0 filename' }),
  sink('read', 'shutil\\.make_archive', { path: '2 root_dir' }),
  sink('write', 'pathlib\\.write_(?:text|bytes)', { path: 'receiver', data: '0' }),
  sink('copy', 'pathlib\\.(?:sym|hard)link_to', { source: '0', path: 'receiver' }),
  sink('copy', 'shutil\\.(?:copy\\w*|move)|os\\.(?:rename|replace|symlink)', { source: '0 src', path: '1 dst' }),
  sink('remove', 'shutil\\.rmtree|os\\.(?:remove|unlink|rmdir|removedirs|truncate)', { path: '0 path' }),
  sink('remove', 'pathlib\\.(?:unlink|rmdir)', { path: 'receiver' }),
  sink('write to handle', '(?:json|yaml|toml|tomli_w)\\.(?:safe_)?dump', { handle: '1', data: '0' }),
  sink('write to handle', '(?:.*\\.)?write(?:lines)?', { handle: 'receiver', data: '0' }),
  sink('use path', 'os\\.(?:open|listdir|scandir|walk|makedirs|mkdir|chmod)|git\\.Repo(?:\\.init)?', {
    path: '0 path',
  }),
  sink(
    'use path',
    '(?:pandas|polars)\\.read_(?!sql)\\w+|openpyxl\\.load_workbook|docx\\.Document|pptx\\.Presentation',
    {
      path: '0 filename',
    },
  ),
  sink('use path', '(?:PIL\\.Image|fitz|pymupdf|pdfplumber|tarfile|gzip)\\.open|(?:pypdf|PyPDF2)\\.PdfReader', {
    path: '0',
  }),
  sink('use path', 'zipfile\\.ZipFile|flask\\.send_file|(?:fastapi|starlette)\\.responses\\.FileResponse', {
    path: '0 path',
  }),
  sink('use path', 'git\\.Repo\\.clone_from', { path: '1 to_path' }),
  method('use path', '.*\\.(?:read_text|read_bytes|open|iterdir|glob|rglob|mkdir|touch)', { path: 'receiver' }),
  method('use path', '.*\\.(?:to_csv|to_excel|to_parquet|savefig|extractall)', { path: '0 path' }),
  method('use path', '.*\\.save', { path: '0' }, { library: /^(?:openpyxl|docx|pptx|PIL|fitz|pymupdf)\b/ }),
  method('use path', 'index\\.add', { path: '0' }, { library: /^git\b/ }),

  sink('query', 'sqlalchemy(?:\\.sql)?\\.text|pandas\\.read_sql\\w*', { statement: '0 sql' }),
  method('query', '.*\\.(?:execute(?:many|script|_query)?|exec_driver_sql|fetch(?:row|val)?|query|sql|command)', {
    statement: '0 query sql statement',
  }),
];
