import type { Command } from 'commander';

export function addRemoteCommands(_program: Command): void {}
