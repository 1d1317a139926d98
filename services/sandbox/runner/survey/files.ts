import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord, parseJson } from '../../domain/text.js';

const MAX_FILE_BYTES = 24 << 20;
const MAX_SOURCE_BYTES = 48 << 20;
const MAX_README_CHARACTERS = 300_000;
export const TEST_PATH = /(^|\/)(tests?|__tests__)\/|[._](test|spec)\.\w+$|(^|\/)test(_\w+)?\.\w+$/;

/** Reads a package's files. Unpacking has already removed links that lead out of it. */
export class PackageFiles {
  private listed: string[] | undefined;

  constructor(private readonly folder: string) {}

  /** Relative and sorted. Bundled dependencies are left out. */
  get paths(): string[] {
    this.listed ??= this.walk('').sort();
    return this.listed;
  }

  has(path: string): boolean {
    return !path.split('/').includes('..') && this.sizeOf(path) !== undefined;
  }

  /** Empty if it is missing or too large. */
  text(path: string | undefined): string {
    const size = path === undefined ? undefined : this.sizeOf(path);
    return size && size < MAX_FILE_BYTES ? new TextDecoder().decode(readFileSync(join(this.folder, path ?? ''))) : '';
  }

  json(path: string): Record<string, unknown> {
    const value = parseJson(this.text(path));
    return isRecord(value) ? value : {};
  }

  readme(): string {
    const name = readdirSync(this.folder)
      .sort()
      .find((file) => /^readme(\.(md|markdown|rst|txt))?$/i.test(file));
    return this.text(name).slice(0, MAX_README_CHARACTERS);
  }

  /** The text of the files that match, as far as the budget goes. */
  source(pattern: RegExp): string {
    let budget = MAX_SOURCE_BYTES;
    const fitting = this.paths.filter((path) => pattern.test(path) && (budget -= this.sizeOf(path) ?? 0) > 0);
    return fitting.map((path) => this.text(path)).join('\n');
  }

  private sizeOf(path: string): number | undefined {
    try {
      const stats = statSync(join(this.folder, path));
      return stats.isFile() ? stats.size : undefined;
    } catch {
      return undefined;
    }
  }

  private walk(prefix: string): string[] {
    return readdirSync(join(this.folder, prefix), { withFileTypes: true }).flatMap((entry) => {
      if (entry.isFile()) return [prefix + entry.name];
      return entry.isDirectory() && entry.name !== 'node_modules' ? this.walk(`${prefix}${entry.name}/`) : [];
    });
  }
}
