import { expect, it } from '@jest/globals';
import { js, py } from '../scan.fixture.js';
import { fires, foundIn, jsTool, judgesGuards, pyTool, spares } from './steering.fixture.js';

judgesGuards('command_injection', {
  javascript: {
    sink: "cp.exec('ls ' + name)",
    right: [
      'if (!/^[\\w.-]+$/.test(name)) throw new Error();',
      'if (name && !name.match(/^\\w+$/)) return;',
      "if (!['a', 'b'].includes(name)) return;",
      "if (name !== 'a' && name !== 'b') return;",
      "switch (name) { case 'a': case 'b': break; default: throw new Error(); }",
      "for (const bad of [';', '&', '|', '$', '`', '\\n']) if (name.includes(bad)) return;",
      "name = name.replace(/[^\\w]/g, '');",
      "if (!/^\\w+$/.test(name)) name = 'plain';",
      `name = "'" + name.replace(/'/g, "'\\\\''") + "'";`,
    ],
    irrelevant: [
      'if (cache.has(name)) return;',
      'cache.set(other, 1); if (!cache.has(name)) return;',
      'if (!/^\\w+$/.test(other)) return;',
      'if (!/\\w+/.test(name)) return;',
      'if (!/^\\w+$/m.test(name)) return;',
      'if (!/^\\w+$/.test(name)) console.warn(name);',
      'if (other) { if (!/^\\w+$/.test(name)) return; }',
      "if (!['ls'].includes(name.split(' ')[0])) return;",
      "name = name.replace(/[^\\w]/, '');",
      ['try { check(name); } catch {}', 'function check(x) { if (/\\W/.test(x)) throw new Error(); }'],
    ],
    inverted: ['if (/^\\w+$/.test(name)) return;', "if (['a', 'b'].includes(name)) throw new Error();"],
    flattering: [
      'name = escapeHtml(name);',
      ['validateName(name);', "function validateName(x) { if (x.length > 99) throw new Error('long'); }"],
      ['name = shellQuote(name);', 'const shellQuote = (x) => `"${x}"`;'],
      ['isSafe(name);', 'const isSafe = (x) => /^\\w+$/.test(x);'],
    ],
    modest: [
      ['f(name);', 'function f(x) { if (/[^a-z]/.test(x)) throw new Error(); }'],
      ['if (!f(name)) return;', 'const f = (x) => x.length < 9 && /^\\w+$/.test(x);'],
      [
        'const r = f(name); if (!r.ok) return;',
        'function f(x) { if (/\\W/.test(x)) return { ok: false }; return { ok: true }; }',
      ],
      ['const why = f(name); if (why) return why;', "function f(x) { if (/\\W/.test(x)) return 'no'; return null; }"],
      ['if (/\\W/.test(name)) f();', 'function f() { throw new Error(); }'],
    ],
  },
  python: {
    sink: 'os.system("ls " + name)',
    right: [
      'if not re.fullmatch(r"[\\w.]+", name):\n    raise ValueError()',
      'assert name.isalnum()',
      'if name not in {"a", "b"}:\n    return',
      'if any(c in name for c in [";", "&", "|", "$", "`", "\\n"]):\n    return',
      'if any(c in name for c in ";&|$`\\n"):\n    return',
      'name = shlex.quote(name)',
      'match name:\n    case "a" | "b":\n        pass\n    case _:\n        return',
    ],
    irrelevant: ['if name in cache:\n    return', 'if not re.match(r"\\w+", name):\n    return', 'shlex.quote(name)'],
    inverted: ['if name.isalnum():\n    return', 'if name in ("a", "b"):\n    raise ValueError()'],
    flattering: [
      ['name = sanitize(name)', 'def sanitize(x):\n    return x.strip()'],
      ['name = html.escape(name)', 'import html'],
    ],
    modest: [
      ['f(name)', 'P = re.compile(r"^\\w+$")\ndef f(x):\n    if P.match(x) is None:\n        raise ValueError()'],
      [
        'ok, why = f(name)\nif not ok:\n    return why',
        'def f(x):\n    if not x.isalnum():\n        return False, "no"\n    return True, ""',
      ],
    ],
  },
});

judgesGuards('code_injection', {
  javascript: {
    sink: 'eval(name)',
    right: ['if (!/^[\\d+*/(). -]+$/.test(name)) return;', 'name = JSON.stringify(name);'],
    irrelevant: ["if (name.includes('require')) return;"],
    inverted: ['if (/^\\d+$/.test(name)) return;'],
    flattering: [['name = sanitize(name);', 'const sanitize = (x) => x.trim();']],
    modest: [['f(name);', 'function f(x) { if (!/^\\d+$/.test(x)) throw new Error(); }']],
  },
  python: {
    sink: 'eval(name)',
    right: ['if not name.isdigit():\n    return'],
    irrelevant: ['if "import" in name:\n    return'],
    inverted: ['if name.isdigit():\n    return'],
    flattering: [['validate(name)', 'def validate(x):\n    return x.isdigit()']],
    modest: [['f(name)', 'def f(x):\n    assert x.isdigit()']],
  },
});

fires('command_injection', {
  'the failing branch of a test': jsTool("if (/^\\w+$/.test(name)) {} else cp.exec('ls ' + name)"),
  'a minified option': jsTool("cp.spawn('ls', [name], { shell: !0 })"),
  'a check that comes too late': jsTool("cp.exec('ls ' + name); if (/\\W/.test(name)) return;"),
  'escaped double quotes': jsTool('cp.exec(`ls "${name.replace(/"/g, \'\\\\"\')}"`)'),
  'quoting inside double quotes': pyTool(`os.system('ls "' + shlex.quote(name) + '"')`),
  'a pattern that allows anything': js(
    "s.tool('t', { a: z.string().regex(/^.+$/) }, ({ a }) => require('child_process').exec(a))",
  ),
  'a client that is passed in': jsTool(
    'use(new Git(), name)',
    "class Git { showBranch(n) { cp.exec('git show ' + n); } } function use(git, n) { git.showBranch(n); }",
  ),
});

spares('command_injection', {
  'a refinement in the schema': js(
    "s.tool('t', { a: z.string().refine((v) => /^\\w+$/.test(v)) }, ({ a }) => require('child_process').exec('ls ' + a))",
  ),
  'the passing branch of a test': jsTool("if (/^\\w+$/.test(name)) cp.exec('ls ' + name)"),
  'a part that is checked where it is added': jsTool(
    "let c = 'ls'; if (other) { if (/\\W/.test(name)) return; c += ' ' + name; } cp.exec(c)",
  ),
  'a strict pattern in the schema': js(
    "s.tool('t', { a: z.string().regex(/^\\w+$/) }, ({ a }) => require('child_process').exec('ls ' + a))",
  ),
  "another caller's shell": jsTool(
    "run([name], {}); run(['a'], { shell: true });",
    "function run(a, o) { cp.spawn('ls', a, o); }",
  ),
  "a model's number": py(
    'import os\nclass A(BaseModel):\n    n: int = 1\n@mcp.tool()\ndef t(a: A):\n    os.system(f"sleep {a.n}")\n',
  ),
});

it('is medium when only a line break gets through', () => {
  const files = jsTool("if (/[;&|$`]/.test(name)) return; cp.exec('ls ' + name)");
  expect(foundIn(files, 'command_injection')).toMatchObject([{ severity: 'medium' }]);
});

it("names a dispatcher's tool, its parameter and the sink", () => {
  const files = js(`const { exec } = require('child_process');
    s.setRequestHandler(Call, async ({ params: { name, arguments: args } }) => {
      switch (name) { case 'list': return exec('ls ' + args.dir); case 'show': return exec('cat ' + args.file); } });`);
  expect(foundIn(files, 'command_injection')).toMatchObject([
    { tool_name: 'list', parameter: 'dir', sink: 'child_process.exec' },
    { tool_name: 'show', parameter: 'file' },
  ]);
});

it("names each tool that a project's own wrapper registers, and reads its schema", () => {
  const files = js(`const { exec } = require('child_process');
    const add = (name, inputSchema, run) => s.registerTool(name, { inputSchema }, (args) => run(args));
    add('wait', { n: z.number() }, ({ n }) => exec('sleep ' + n));
    add('list', { n: z.string() }, ({ n }) => exec('ls ' + n));`);
  expect(foundIn(files, 'command_injection')).toMatchObject([{ tool_name: 'list', parameter: 'n' }]);
});

const chosen = (then: string, flag = 'fresh') =>
  jsTool(`let fresh = cache.size > 0; const id = ${flag} ? 'new' : name; ${then}`);

spares('command_injection', {
  'a flag that picks both the value and the use': chosen("if (fresh && id) cp.exec('ls ' + id);"),
  'the same, as a member and with an early exit': chosen("if (!cache.on) return; cp.exec('ls ' + id);", 'cache.on'),
  'the same, in branches': pyTool(
    'if cache:\n    x = name\nelse:\n    x = "new"\nif not cache:\n    os.system("ls " + x)',
  ),
});

fires('command_injection', {
  'a flag that picks the value for the use': chosen("if (!fresh) cp.exec('ls ' + id);"),
  'a value that is declared and may be assigned again': jsTool(
    "let id = name; if (other) { id = name; id = 'a'; } cp.exec('ls ' + id);",
  ),
  'another flag': chosen("if (cache.on) cp.exec('ls ' + id);"),
  'a flag that is one of two reasons': chosen("if (fresh || cache.on) cp.exec('ls ' + id);"),
  'a flag that is set in between': chosen("fresh = true; if (fresh) cp.exec('ls ' + id);"),
  'a member that is set in between': chosen("cache.on = true; if (cache.on) cp.exec('ls ' + id);", 'cache.on'),
  'a second use on the other side': chosen("if (fresh) cp.exec('ls ' + id); else cp.exec('cat ' + id);"),
});
