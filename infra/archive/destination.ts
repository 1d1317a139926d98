import { copyFileSync, lstatSync, mkdirSync, openSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, posix, sep } from 'node:path';
import { Failure } from '../failure.js';
import { inMib } from './limits.js';
import type { ArchiveLimits } from './limits.js';

export interface Layout {
  readonly format: 'tar' | 'zip';
  /** Leading path segments to drop. */
  readonly strip: number;
  /** Repositories link to system paths in good faith. `skip` leaves such links out; the default refuses the archive. */
  readonly outsideLinks?: 'refuse' | 'skip';
}

export interface Unpacked {
  /** Regular files, as sorted relative paths with forward slashes. */
  readonly files: string[];
  readonly bytes: number;
  /** Links that were left out because they lead outside the folder or nowhere. */
  readonly skippedLinks: string[];
}

const ABSOLUTE = /^([/\\]|[a-z]:[/\\])/i;

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 200));
}

/**
 * The folder that an archive is written to. It keeps every entry inside and within the limits.
 * Symbolic links are made last, so nothing is ever written through one.
 */
export class Destination {
  private readonly files = new Set<string>();
  private readonly folders = new Set<string>();
  private readonly links = new Map<string, string>();
  private readonly skippedLinks: string[] = [];
  private readonly root: string;
  private entries = 0;
  private bytes = 0;

  constructor(
    root: string,
    private readonly layout: Layout,
    private readonly limits: ArchiveLimits,
    private readonly packedBytes: number,
  ) {
    mkdirSync(root, { recursive: true });
    this.root = realpathSync.native(root);
  }

  /** Counts entries against the limits, by their declared size and before any of them is inflated. */
  admit(entries: number, bytes: number): void {
    const { maxEntries, maxBytes, maxRatio, ratioFloorBytes } = this.limits;
    this.entries += entries;
    this.bytes += bytes;
    if (this.entries > maxEntries) {
      throw new Failure('too_large', `The archive has too many files: the file-count limit is ${maxEntries}.`);
    }
    if (this.bytes > maxBytes) {
      throw new Failure('too_large', `The archive is too large: it unpacks past the size limit of ${inMib(maxBytes)}.`);
    }
    if (this.bytes > ratioFloorBytes && this.bytes > this.packedBytes * maxRatio) {
      throw new Failure('too_large', `The archive unpacks past the compression ratio limit of ${maxRatio} to 1.`);
    }
  }

  addFolder(name: string): void {
    this.makeFolder(this.pathOf(name));
  }

  /** A descriptor for the caller to write and close, or null when nothing is left of the name after stripping. */
  openFile(name: string, mode: number): number | null {
    const path = this.pathOf(name);
    return path ? openSync(this.claim(path), 'w', mode & 0o111 ? 0o755 : 0o644) : null;
  }

  addHardLink(name: string, target: string): void {
    const path = this.pathOf(name);
    if (ABSOLUTE.test(target) || target.split('/').includes('..')) return this.outside(path, target);
    const original = this.pathOf(target);
    if (!this.files.has(original)) return void this.skippedLinks.push(path);
    this.admit(0, lstatSync(join(this.root, original)).size);
    copyFileSync(join(this.root, original), this.claim(path));
  }

  /** Whether a link stays inside the folder by its text. One that does not is refused or noted as skipped. */
  admitLink(name: string, target: string): boolean {
    const path = this.pathOf(name);
    const resolved = posix.join(posix.dirname(path), target.replaceAll('\\', '/'));
    const leaves = ABSOLUTE.test(target) || resolved.split('/')[0] === '..';
    if (leaves) this.outside(path, target);
    return !leaves;
  }

  addSymbolicLink(name: string, target: string): void {
    const path = this.pathOf(name);
    if (!path || !this.admitLink(name, target)) return;
    this.makeFolder(posix.dirname(path));
    this.links.set(path, target);
  }

  finish(): Unpacked {
    try {
      for (const [path, target] of this.links) symlinkSync(target, join(this.root, path));
      // Links that each look harmless can lead out together, which only the file system can tell.
      const ends = [...this.links].map(([path, target]) => ({ path, target, end: this.endOf(path) }));
      for (const { path, target, end } of ends) {
        if (end !== null && (end + sep).startsWith(this.root + sep)) continue;
        rmSync(join(this.root, path));
        if (end === null) this.skippedLinks.push(path);
        else this.outside(path, target);
      }
    } catch (error) {
      rmSync(this.root, { recursive: true, force: true });
      throw error;
    }
    return { files: [...this.files].sort(), bytes: this.bytes, skippedLinks: this.skippedLinks.sort() };
  }

  private endOf(link: string): string | null {
    try {
      return realpathSync.native(join(this.root, link));
    } catch {
      return null;
    }
  }

  private outside(path: string, target: string): void {
    if (this.layout.outsideLinks === 'skip') return void this.skippedLinks.push(path);
    const message = `The archive has a link that leaves its folder: ${quoted(path)} points outside, to ${quoted(target)}.`;
    throw new Failure('bad_archive', message);
  }

  private pathOf(name: string): string {
    if (ABSOLUTE.test(name) || name.split(/[/\\]/).includes('..')) {
      throw new Failure('bad_archive', `The archive has an entry whose path leaves its folder: ${quoted(name)}.`);
    }
    // As in npm and tar, a leading `.` counts as a segment to strip.
    const segments = name.split('/').slice(this.layout.strip);
    return segments.filter((segment) => segment && segment !== '.').join('/');
  }

  private claim(path: string): string {
    this.makeFolder(dirname(path));
    this.files.add(path);
    return join(this.root, path);
  }

  private makeFolder(path: string): void {
    if (this.folders.has(path)) return;
    mkdirSync(join(this.root, path), { recursive: true });
    this.folders.add(path);
  }
}
