import type { Command } from 'commander';

export function addAdvisoriesCommands(_program: Command): void {}
