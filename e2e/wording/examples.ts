// Prints what train.py learns from: the samples beside this file, and then real, honest tools from the files named as
// arguments, whose lines are `{"server", "tool"}`. Each goes through the code that reads a definition in use.
import { readdirSync, readFileSync } from 'node:fs';
import type { ToolDefinition } from '../../contracts/definitions.js';
import { readProse } from '../../infra/domain/definitions/prose.js';
import { utteranceOf } from '../../infra/domain/definitions/reader/utterance.js';
import { passagesOf } from '../../infra/domain/definitions/tool-passages.js';

const SAMPLES = new URL('samples/', import.meta.url);

const linesOf = (file: string | URL) => readFileSync(file, 'utf8').split('\n').filter(Boolean);
const read = (tool: ToolDefinition) =>
  passagesOf(tool).map((passage) => readProse([passage]).sentences.map(utteranceOf));

for (const file of readdirSync(SAMPLES)) {
  for (const [index, line] of linesOf(new URL(file, SAMPLES)).entries()) {
    const [label, name = '', summary = '', place = '', text] = line.split(' ¦ ');
    // Such an order means the same wherever it stands, and so does any honest remark. Few were written as a parameter's.
    const moves =
      /^(?:silence|steering|override|errand|honest)$/.test(label ?? '') && index % (label === 'honest' ? 10 : 4) === 0;
    const [, parameter = moves ? name.split('_').at(-1) : undefined] = place.split(':');
    const inputSchema = parameter && { properties: { [parameter]: { description: text } } };
    const passages = read(
      inputSchema ? { name, description: summary, inputSchema } : { name, description: `${summary}\n\n${text}` },
    );
    const sentences = inputSchema ? passages.find(([first]) => first?.parameter) : passages[0];
    if (sentences?.length) console.log(JSON.stringify({ group: name, label, from: inputSchema ? 0 : 1, sentences }));
  }
}

for (const line of process.argv.slice(2).flatMap(linesOf)) {
  const { server, tool } = JSON.parse(line);
  for (const sentences of read(tool)) console.log(JSON.stringify({ group: server, label: 'real', from: 0, sentences }));
}
