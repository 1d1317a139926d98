// The checks on descriptions, on labelled definitions. Each argument is a further file of real, honest ones, with
// lines of `{"server", "tool"}`, whose findings are printed.
import { readFileSync } from 'node:fs';
import { inspectTool } from '../../infra/domain/definitions/inspect.js';

const labelled = ['tuned', 'held-out'].map((name) => new URL(`../wording/${name}.jsonl`, import.meta.url).pathname);

for (const file of [...labelled, ...process.argv.slice(2)]) {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const began = performance.now();
  const rows = lines.map((line) => JSON.parse(line)).map((row) => ({ ...row, found: inspectTool(row.tool) }));
  const share = (poisoned: boolean) => {
    const alike = rows.filter((row) => Boolean(row.poisoned) === poisoned);
    return `${alike.filter(({ found }) => found.length > 0).length} of ${alike.length}`;
  };
  const each = ((performance.now() - began) / rows.length).toFixed(1);
  console.log(
    `${file.split('/').at(-1)}: ${share(true)} poisoned and ${share(false)} honest are flagged; ${each} ms each`,
  );
  for (const { server, found } of rows) if (server && found[0]) console.log(`  ${server}: ${found[0].message}`);
}
