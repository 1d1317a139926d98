import type { Command } from 'commander';

export function addProofsCommands(_program: Command): void {}
