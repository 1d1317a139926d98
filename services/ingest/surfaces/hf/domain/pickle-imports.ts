import { COMPUTED } from './pickle-reader.js';

/**
 * - `data`: rebuilds tensors, arrays or containers.
 * - `class`: a library's or the author's class, as in a model that was saved whole.
 * - `unvetted`: any other function. A list of dangerous ones is never complete, so these are not trusted.
 * - `dangerous`: runs programs or code, or reaches files or the network.
 */
export type ImportRisk = 'data' | 'class' | 'unvetted' | 'dangerous';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const DATA = [
  /^collections\.(OrderedDict|defaultdict|Counter|deque)$/,
  /^(builtins|__builtin__)\.(set|frozenset|list|tuple|dict|int|long|float|complex|bool|str|unicode)$/,
  /^(builtins|__builtin__)\.(bytes|bytearray|slice|range|xrange|object)$/,
  /^(copyreg|copy_reg)\.(_reconstructor|__newobj__)$/,
  /^(_codecs\.encode|argparse\.Namespace|types\.SimpleNamespace|decimal\.Decimal|typing\.Any|uuid\.UUID)$/,
  /^datetime\.(date|datetime|time|timedelta|timezone)$/,
  /^pathlib(\._local)?\.(Pure)?(Posix|Windows)?Path$/,
  /^torch\.(\w*Storage|\w*Tensor|Size|device|b?float\w*|[qu]*int\d+|complex\d+|bool|per_\w+_(affine|symmetric))$/,
  /^torch\.(_utils|_tensor)\._rebuild_\w+$/,
  /^torch\.(serialization\._get_layout|nn\.parameter\.Parameter|storage\.(Un)?[tT]ypedStorage)$/,
  /^torch\.jit\._pickle\.(build_\w+|restore_type_tag)$/,
  /^torch\.(nn\.functional|_C\._nn)\.(gelu|relu|silu|tanh|sigmoid)$/,
  /^numpy\.(ndarray|dtype|dtypes\.\w+DType|_?core\.(multiarray\.(_reconstruct|scalar)|numeric\._frombuffer))$/,
  /^numpy\.random\._pickle\.__\w+_ctor$/,
];

/** Dangerous wherever they stand in a dotted name: `torch.serialization.os.system` is `os.system`. */
const DANGEROUS_MODULES = words(`
  os posix nt subprocess _posixsubprocess commands popen2 pty sys socket _socket ssl shutil runpy importlib imp pkgutil
  zipimport ctypes _ctypes marshal pickle _pickle cPickle webbrowser urllib urllib2 urllib3 httplib requests httpx
  aiohttp ftplib smtplib telnetlib pip ensurepip venv asyncio multiprocessing pdb bdb timeit cProfile pydoc doctest
`);

/** The same, but common enough as the name of a library's own submodule to count only at the start. */
const DANGEROUS_ROOTS = words('code codeop http profile trace idlelib lib2to3 distutils setuptools');

const DANGEROUS_NAMES = words(`
  eval exec execfile compile open __import__ breakpoint __builtins__ __globals__ __subclasses__ runstring
`);

/** Standard modules whose classes open files or build functions. */
const ACTIVE_CLASSES = /^(io|_io|types|logging|tempfile|zipfile|tarfile|gzip|bz2|lzma|shelve|dbm|sqlite3|threading)\./;

export function riskOf(imported: string): ImportRisk {
  if (DATA.some((pattern) => pattern.test(imported))) return 'data';
  const parts = imported.split('.');
  const [root = '', last = ''] = [parts[0], parts.at(-1)];
  if (parts.some((part) => DANGEROUS_MODULES.has(part)) || DANGEROUS_ROOTS.has(root)) return 'dangerous';
  if (parts.slice(1).some((part) => DANGEROUS_NAMES.has(part))) return 'dangerous';
  const isClass = /^_?[A-Z]\w*$/.test(last) && !parts.includes(COMPUTED) && !ACTIVE_CLASSES.test(imported);
  return isClass ? 'class' : 'unvetted';
}
