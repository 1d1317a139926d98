import type { Command } from 'commander';

export function addAdvisoriesCommands(program: Command): void {
  program
    .command('exposure')
    .description('show which watched tools held an advisory or a package version, and when')
    .argument('<subject>', "an advisory's id, or a package such as npm:chalk@5.6.1")
    .option('--json', 'print one JSON document')
    .action(async (subject: string, options: { json?: boolean }) =>
      (await import('./exposure.js')).exposure(subject, options),
    );
}
