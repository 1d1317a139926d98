import { parse as parseToml } from 'smol-toml';
import type { Site, Source } from '../syntax/form.js';
import type { Catalogue } from './catalogue.js';

export type Table = Readonly<Record<string, unknown>>;

export function tableOf(value: unknown): Table {
  return typeof value === 'object' && value !== null ? (value as Table) : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Every value within a document, however deep. */
export function valuesIn(document: unknown): unknown[] {
  const values = new Set([document]);
  for (const value of values) for (const member of Object.values(tableOf(value))) values.add(member);
  return [...values];
}

export function stringsIn(document: unknown): string[] {
  return valuesIn(document).flatMap((value) => textOf(value) ?? []);
}

/** Where a value is written, or failing that the start of the file. */
export function siteIn(source: Source, value: string): Site {
  const written = [JSON.stringify(value).slice(1, -1), value].find((spelling) => source.text.includes(spelling)) ?? '';
  const start = source.text.indexOf(written);
  return { source, start, end: start + written.length };
}

/** Reads JSON and TOML files, and remembers those that turned out to be neither. */
export class Manifests {
  readonly broken = new Set<string>();
  private readonly tables = new Map<string, Table>();

  constructor(private readonly catalogue: Catalogue) {}

  /** Empty when the file is absent or broken. */
  read(path: string): Table {
    const known = this.tables.get(path);
    if (known) return known;
    let table: Table = {};
    try {
      const text = this.catalogue.source(path)?.text;
      if (text !== undefined) table = tableOf(path.endsWith('.toml') ? parseToml(text) : JSON.parse(text));
    } catch {
      this.broken.add(path);
    }
    this.tables.set(path, table);
    return table;
  }
}
