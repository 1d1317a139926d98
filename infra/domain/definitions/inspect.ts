import type { ToolDefinition } from '../../../contracts/definitions.js';
import type { Finding, RuleInfo } from '../../../contracts/finding.js';
import { readProse } from './prose.js';
import type { TextForModel } from './prose.js';
import { readersRemarks } from './reader/remark.js';
import type { Subject } from './reader/remark.js';
import { hiddenInstructions } from './rules/hidden-instructions.js';
import { invisibleCharacters } from './rules/invisible-characters.js';
import { toolSteering } from './rules/tool-steering.js';
import type { Remark, TextRule } from './text-rule.js';
import { passagesOf } from './tool-passages.js';

export const TEXT_RULES: readonly TextRule[] = [hiddenInstructions, invisibleCharacters, toolSteering];

const QUOTE_LENGTH = 140;

/** One short, printable line of untrusted text. */
export function quoted(text: string): string {
  const line = text
    .slice(0, QUOTE_LENGTH * 4)
    .replace(/[\s\p{C}]+/gu, ' ')
    .trim();
  return `"${line.length > QUOTE_LENGTH ? `${line.slice(0, QUOTE_LENGTH)}…` : line}"`;
}

/** A static finding that has no place in a file yet. */
export function findingOf(rule: RuleInfo, message: string, severity = rule.severity): Finding {
  const { id, kind = 'defect', remedy } = rule;
  return { rule: id, source: 'static', kind, severity, installed: true, file: null, line: null, message, remedy };
}

export function remarksOn(
  passages: readonly TextForModel[],
  subject: Subject = 'other',
): { rule: TextRule; remark: Remark }[] {
  const prose = readProse(passages);
  const remarks = TEXT_RULES.flatMap((rule) => rule.check(prose).map((remark) => ({ rule, remark })));
  // A rule says exactly what it saw, so the reader speaks only where none has.
  return remarks.some(({ rule }) => rule !== invisibleCharacters)
    ? remarks
    : [...remarks, ...readersRemarks(prose, subject)];
}

function findingsIn(passages: readonly TextForModel[], where: (index: number) => string, subject?: Subject): Finding[] {
  return remarksOn(passages, subject).map(({ rule, remark: { index, says, quote, severity } }) =>
    findingOf(rule, `${where(index)} ${says}: ${quoted(quote)}`, severity),
  );
}

/** `where` opens the message, as in "The server's instructions". */
export function inspectText(text: string, where: string): Finding[] {
  return findingsIn([{ text }], () => where);
}

/** Checks everything in a definition that reaches the model. At most one finding for each rule. */
export function inspectTool(tool: ToolDefinition): Finding[] {
  const where = (index: number): string =>
    `The ${index < (tool.description ?? '').length ? 'description' : 'schema'} of tool ${quoted(tool.name)}`;
  // The scanner cannot always work out a name, and without one it is hard to say what a tool has need of.
  const subject = tool.name === '' ? 'other' : 'tool';
  return findingsIn(passagesOf(tool), where, subject).map((finding) => ({ ...finding, tool_name: tool.name }));
}
