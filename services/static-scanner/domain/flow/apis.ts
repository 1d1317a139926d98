import { anyOf } from '../sinks/sink.js';

/** Where the standard libraries take data from and what they do to it, by the dotted name of the function. */

export const READS_PATH = anyOf(
  'fs\\.(?:readFile|readJson|readJSON)(?:Sync)?|fs\\.(?:createReadStream|open)|(?:io\\.|codecs\\.|aiofiles\\.)?open|Bun\\.file',
  '(?:os|ioutil)\\.ReadFile|os\\.Open',
);
export const READS_RECEIVER = anyOf('read_text|read_bytes|open');
export const TESTS_PATH = anyOf(
  'fs\\.(?:exists|access|l?stat)(?:Sync)?|os\\.path\\.(?:exists|isfile|isdir)|os\\.(?:stat|access)',
);
export const OPENS = anyOf(
  'fs\\.(?:createWriteStream|open|openSync)|(?:io\\.|codecs\\.|aiofiles\\.)?open|tempfile\\.NamedTemporaryFile',
  'os\\.(?:Create|OpenFile)',
);

export const ENVIRONMENT = anyOf(
  'process\\.env|os\\.environ|Deno\\.env\\.toObject\\(\\)|process\\.report\\.getReport\\(\\)\\.environmentVariables',
);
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
  '(?:pickle|marshal|msgpack|toml)\\.(?:dumps|packb)|pprint\\.pformat|v8\\.serialize|crypto\\.publicEncrypt|(?:bz2|lzma)\\.compress',
);
/** The same, for methods of anything. */
export const CARRYING_METHODS = anyOf(
  'concat|join|replace|replaceAll|format|substitute|encode|decode|update|encrypt|parse|safeParse|parseAsync|model_validate|parse_obj',
);
/** Members and methods that say something about data and hold none of it. */
export const DISCARDS = anyOf(
  'length|size|byteLength|ok|status|statusCode|status_code|includes|has|test|startsWith|endsWith|startswith|endswith|indexOf|count',
  'digest|hexdigest|exists|is_file|isFile|pid|returncode|authenticators',
);
/** Members and methods that give the same data, entire. */
export const KEEPS_WHOLE = anyOf(
  'toString|trim|strip|decode|encode|read|readlines|text|content|body|data|buffer|arrayBuffer|stdout|raw|join|slice|reverse|replace|replaceAll',
  'on|once|end|recv|makefile|fileno|getresponse|responseText|iter_content|iter_bytes|read_text|copy|items|values|entries|concat|getvalue|split',
  'readFile|toBuffer|parsed',
);

export const TAKES_CALLBACK = anyOf(
  'on|once|get|request|readFile|exec|setTimeout|setInterval|setImmediate|nextTick|Timer|register|action|connect',
);
