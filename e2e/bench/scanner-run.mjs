// One measured run over some folders, in a process of its own, on the built code: `scan`, or bare `parse` and walk.
const built = (path) => import(new URL(`../../dist/services/static-scanner/${path}.js`, import.meta.url).href);
const [mode, ...folders] = process.argv.slice(2);
const { Visitor } = await import('oxc-parser');
const { scanTool } = await built('domain/scan-tool');
const { readInput } = await built('process/read-input');
const { languageByName } = await built('domain/package/file');
const { parseJavaScript } = await built('domain/syntax/javascript');
const { parseTree } = await built('domain/syntax/grammars');

const visitor = new Visitor({ Identifier() {}, CallExpression() {} });
const walk = (node) => node.children.forEach(walk);
const alarms = [];
const before = process.cpuUsage();
for (const folder of folders) {
  const files = await readInput({ path: folder, role: null }, new Map());
  if (mode === 'scan') {
    const subject = { surface: null, name: null, entryPoints: [], definitions: null };
    const { findings } = scanTool(subject, [{ role: null, files }], () => {});
    const serious = findings.filter(({ severity }) => severity === 'high' || severity === 'critical');
    alarms.push(...serious.map(({ rule, file, line }) => `${folder.split('/').at(-1)} ${rule} ${file}:${line}`));
    continue;
  }
  for (const file of files.filter(({ path }) => !/\.d\.[cm]?ts$/.test(path))) {
    const language = languageByName(file.path);
    if (language === 'javascript') visitor.visit(parseJavaScript(file.path, file.read().bytes.toString()).program);
    if (language === 'python') walk(parseTree('python', file.read().bytes.toString()));
  }
}
const secondsOf = ({ user, system }) => (user + system) / 1e6;
console.log(
  JSON.stringify({
    seconds: secondsOf(process.cpuUsage(before)),
    startUp: secondsOf(before),
    megabytes: process.resourceUsage().maxRSS >> 10,
    alarms,
  }),
);
