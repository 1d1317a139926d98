import type { Command } from 'commander';

export function addWatchingCommands(_program: Command): void {}
