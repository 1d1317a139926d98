import type { RuleInfo } from '../../../contracts/finding.js';
import { CODE_RULES } from './index.js';
import { SERVER_RULES } from './remote/index.js';

function section({ id, title, rationale, remedy }: RuleInfo): string {
  return `### ${id}\n\n**${title}.** ${rationale}\n\nRemedy: ${remedy}`;
}

/** The text of docs/rules.md. */
export function ruleReference(): string {
  const rules = [...CODE_RULES, ...SERVER_RULES];
  const defects = rules.filter(({ kind }) => kind === 'defect');
  const capabilities = rules.filter(({ kind }) => kind === 'capability');
  const blocks = [
    '# Static rules',
    'Generated from the rules. After changing one, run `UPDATE_DOCS=1 npm run jest -- rules/reference`. [The scanner](scanner.md) says how they are applied.',
    '## Defects',
    'A defect in an installed file moves the score. A critical one reads "Do not connect", and a high one "Review before you connect".',
    [
      '| Rule | Usual severity | Finds |',
      '|---|---|---|',
      ...defects.map(({ id, severity, title }) => `| [${id}](#${id}) | ${severity} | ${title} |`),
    ].join('\n'),
    ...defects.map(section),
    '## Capabilities',
    'These say what a tool does. They are never scored and never block.',
    [
      '| Rule | Meaning |',
      '|---|---|',
      ...capabilities.map(({ id, title, rationale }) => `| ${id} | ${title}. ${rationale} |`),
    ].join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}
