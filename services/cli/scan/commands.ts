import { Option } from 'commander';
import type { Command } from 'commander';
import type { ScanOptions } from './scan.js';

export function addScanCommands(program: Command): void {
  program
    .command('scan')
    .description('Run the static rules on folders, archives or files, with no database or network')
    .argument('<path...>')
    .option('--json', 'print one JSON document')
    .addOption(new Option('--sarif', 'print a SARIF 2.1.0 log').conflicts('json'))
    .action(async (paths: string[], options: ScanOptions) => (await import('./scan.js')).scan(paths, options));
}
