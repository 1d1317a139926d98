import type { Command } from 'commander';

export function addGatingCommands(_program: Command): void {}
