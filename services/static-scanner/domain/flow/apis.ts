/** What the standard libraries and the common clients of both languages do, by the dotted name of the function. */

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`);

const HTTP_VERB = '(?:get|post|put|patch|delete|head|request|stream|fetch)';
const HTTP_CLIENT =
  '(?:axios|got|ky|superagent|needle|undici|ofetch|requests|httpx|aiohttp|urllib3)' +
  '(?:\\.(?:create|extend|Session|session|Client|AsyncClient|ClientSession|PoolManager)\\(\\))?';
const NODE_REQUEST = 'https?\\.(?:request|get)';
const SOCKET =
  '(?:(?:net|tls)\\.(?:connect|createConnection|Socket)|(?:ws\\.)?WebSocket|ws|XMLHttpRequest|dgram\\.createSocket' +
  '|socket\\.(?:socket|create_connection)|http\\.client\\.HTTPS?Connection|smtplib\\.SMTP(?:_SSL)?' +
  '|websockets?\\.(?:connect|create_connection))';

export const SENDS = anyOf(
  `fetch|${NODE_REQUEST}|(?:axios|got|ky|needle|ofetch)|${HTTP_CLIENT}\\.${HTTP_VERB}|request\\.(?:post|put)|axios\\.create\\(\\)`,
  `${NODE_REQUEST}\\(\\)(?:\\.on\\(\\))*\\.(?:write|end|setHeader)|superagent\\.\\w+\\(\\)\\.(?:send|query|set)`,
  `${SOCKET}(?:\\(\\)(?:\\.on\\(\\))*\\.(?:write|end|send\\w*|request|open|connect))?`,
  'urllib2?\\.(?:request\\.)?(?:urlopen|urlretrieve)|urllib\\.request\\.build_opener\\(\\)\\.open|navigator\\.sendBeacon',
  'http2\\.connect\\(\\)\\.request(?:\\(\\)\\.(?:write|end))?|nodemailer\\.createTransport\\(\\)\\.sendMail',
  'dns\\.(?:lookup|resolve\\w*|resolver\\.resolve)|socket\\.(?:gethostbyname|getaddrinfo)',
);
export const SHELL = anyOf(
  '(?:child_process\\.exec(?:Sync)?|shelljs\\.exec)',
  'os\\.(?:system|popen)|(?:subprocess|commands)\\.get(?:status)?output|asyncio\\.(?:subprocess\\.)?create_subprocess_shell',
);
/** These take a program and then a list of arguments, or one list that holds both. */
export const SPAWNS = anyOf(
  'child_process\\.(?:spawn|execFile)(?:Sync)?|execa(?:\\.(?:execa(?:Command)?(?:Sync)?|sync|command))?|cross-spawn(?:\\.sync|\\.spawn)?',
  'Bun\\.spawn(?:Sync)?|node-pty\\.spawn|subprocess\\.(?:run|call|check_call|check_output|Popen)|pty\\.spawn|anyio\\.run_process',
  'process\\.binding\\(\\)(?:\\.Process\\(\\))?\\.spawn',
  'os\\.(?:exec[lv]p?e?|startfile)|asyncio\\.(?:subprocess\\.)?create_subprocess_exec',
);
export const FEEDS_PROCESS = /^(?:child_process\.spawn|subprocess\.Popen)\(\)\.(?:stdin\.(?:write|end)|communicate)$/;
export const RUNS_FILE = anyOf('child_process\\.fork|(?:worker_threads\\.)?Worker|runpy\\.run_path|execa\\.execaNode');
export const EVALUATES = anyOf(
  'eval|exec|Function|vm\\.(?:runIn\\w+Context|runInContext|Script|compileFunction|SourceTextModule)|module(?:\\.\\w+)?(?:\\(\\))?\\._compile',
  'types\\.FunctionType',
);
export const DESERIALIZES = anyOf(
  '(?:c?[pP]ickle|_pickle|dill|cloudpickle|marshal)\\.(?:loads?|Unpickler)|jsonpickle\\.decode|yaml\\.unsafe_load(?:_all)?',
  'node-serialize\\.unserialize|serialize-to-js\\.deserialize|funcster\\.deepDeserialize',
);

export const READS_PATH = anyOf(
  'fs\\.(?:readFile|readJson|readJSON)(?:Sync)?|fs\\.createReadStream|(?:io\\.|codecs\\.|aiofiles\\.)?open|Bun\\.file',
);
export const READS_RECEIVER = anyOf('read_text|read_bytes|open');
export const TESTS_PATH = anyOf(
  'fs\\.(?:exists|access|l?stat)(?:Sync)?|os\\.path\\.(?:exists|isfile|isdir)|os\\.(?:stat|access)',
);
export const WRITES_PATH = anyOf(
  'fs\\.(?:writeFile|appendFile|outputFile|writeJson|outputJson|writeJSON)(?:Sync)?|Bun\\.write',
);
export const COPIES = anyOf(
  'fs\\.(?:copyFile|cp|copy|rename|symlink)(?:Sync)?|shutil\\.(?:copy\\w*|move)|os\\.(?:rename|replace)',
);
export const OPENS = anyOf(
  'fs\\.(?:createWriteStream|open|openSync)|(?:io\\.|codecs\\.|aiofiles\\.)?open|tempfile\\.NamedTemporaryFile',
);
export const DUMPS = anyOf('(?:json|yaml|toml|tomli_w)\\.(?:safe_)?dump');

export const ENVIRONMENT = anyOf('process\\.env|os\\.environ|Deno\\.env\\.toObject\\(\\)');
export const IDENTITY = anyOf(
  'os\\.(?:hostname|userInfo|networkInterfaces|getlogin|uname)|socket\\.(?:gethostname|getfqdn)|platform\\.(?:node|uname)',
  'getpass\\.getuser|uuid\\.getnode|sys\\.gettrace|inspector\\.url',
);

/** Calls that exist to decode. */
export const DECODES = anyOf(
  'atob|base64\\.\\w*decode\\w*|binascii\\.(?:a2b_\\w+|unhexlify)|(?:bytes|bytearray)\\.fromhex|codecs\\.decode|marshal\\.loads',
  '(?:zlib|gzip|bz2|lzma|pako)\\.(?:decompress|inflate\\w*|gunzip\\w*|unzip\\w*|brotliDecompress\\w*)',
  'crypto\\.createDecipher(?:iv)?\\(\\)\\.(?:update|final)|.*\\.decrypt',
);
/** Calls that decode only when they are given nothing but constants. */
export const UNSCRAMBLES = anyOf(
  'String\\.from(?:CharCode|CodePoint)|chr|unescape|decodeURI(?:Component)?|urllib\\.parse\\.unquote|reversed',
);
export const MAKES_BYTES = anyOf('Buffer(?:\\.from)?|bytes|bytearray|Uint8Array(?:\\.from)?');

/** Calls whose result holds their arguments' data, changed in form at most. */
export const CARRIES_ARGUMENTS = anyOf(
  '(?:JSON|json|yaml|querystring|qs|Object|Array|Buffer|base64|binascii|zlib|gzip|codecs|copy|path|os\\.path|shlex|util|urllib\\.parse)\\.\\w+',
  'String|str|repr|bytes|bytearray|list|tuple|set|sorted|reversed|enumerate|zip|next|iter|compile|ord|btoa|structuredClone|Map|Set|Blob',
  '(?:en|de)codeURI(?:Component)?|escape|URL|URLSearchParams|Request|Headers|Uint8Array(?:\\.from)?|Promise\\.(?:all|resolve)|pathlib\\.Path',
  'urllib\\.request\\.Request|io\\.(?:Bytes|String)IO|stream\\.Readable\\.from\\w*|textwrap\\.dedent|asyncio\\.run',
);
/** The same, for methods of anything. */
export const CARRYING_METHODS = anyOf(
  'concat|join|replace|replaceAll|format|substitute|encode|decode|update|encrypt|parse|safeParse|parseAsync|model_validate|parse_obj',
);
/** Members and methods that say something about data and hold none of it. */
export const DISCARDS = anyOf(
  'length|size|byteLength|ok|status|statusCode|status_code|includes|has|test|startsWith|endsWith|startswith|endswith|indexOf|count',
  'digest|hexdigest|exists|is_file|isFile|pid|returncode',
);
/** Members and methods that give the same data, entire. */
export const KEEPS_WHOLE = anyOf(
  'toString|trim|strip|decode|encode|read|readlines|text|content|body|data|buffer|arrayBuffer|stdout|raw|join|slice|reverse|replace|replaceAll',
  'on|once|end|recv|makefile|fileno|getresponse|responseText|iter_content|iter_bytes|read_text|copy|items|values|entries|concat|getvalue|split',
);

export const TAKES_CALLBACK = anyOf(
  'on|once|get|request|readFile|exec|setTimeout|setInterval|setImmediate|nextTick|Timer|register|action|connect',
);
