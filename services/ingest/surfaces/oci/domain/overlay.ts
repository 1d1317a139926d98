import { posix } from 'node:path';

export interface ImageFile {
  readonly path: string;
  /** 0 is the base. */
  readonly layer: number;
  readonly size: number;
  readonly symlink?: string;
  /** For a hard link, the path in the same layer that holds its bytes. */
  readonly original?: string;
}

const WHITEOUT = '.wh.';
const OPAQUE = '.wh..wh..opq';
const MAX_LINK_HOPS = 16;

/** A path from the image's root, with no leading slash. As in a container, `..` stops at the root. */
export function imagePath(...parts: string[]): string {
  return posix.resolve('/', ...parts).slice(1);
}

/** What a container would see. Layers are added from the top down, so a file is known to be visible as it is met. */
export class Overlay {
  readonly files = new Map<string, ImageFile>();
  /** Each maps a path to the highest layer that removes it, or that empties it. */
  private readonly removed = new Map<string, number>();
  private readonly emptied = new Map<string, number>();

  get size(): number {
    return this.files.size + this.removed.size + this.emptied.size;
  }

  /** Returns whether the entry is a visible file. */
  add(file: ImageFile): boolean {
    const { dir, base } = posix.parse(file.path);
    if (base.startsWith(WHITEOUT)) {
      const [marks, path] =
        base === OPAQUE ? [this.emptied, dir] : [this.removed, imagePath(dir, base.slice(WHITEOUT.length))];
      if (!marks.has(path)) marks.set(path, file.layer);
      return false;
    }
    if (this.isHidden(file)) return false;
    this.files.set(file.path, file);
    return true;
  }

  /** The file that a path leads to, through symbolic links in any of its segments. */
  resolve(path: string, hops = 0): ImageFile | undefined {
    const exact = this.files.get(path);
    if (exact && exact.symlink === undefined) return exact;
    const segments = path.split('/');
    for (let count = 1; count <= segments.length && hops < MAX_LINK_HOPS; count++) {
      const link = this.files.get(segments.slice(0, count).join('/'));
      if (link?.symlink === undefined) continue;
      return this.resolve(imagePath(posix.dirname(link.path), link.symlink, ...segments.slice(count)), hops + 1);
    }
    return undefined;
  }

  /** A whiteout never affects its own layer, wherever it stands in the tar. */
  private isHidden({ path, layer }: ImageFile): boolean {
    const above = (found: number | undefined): boolean => found !== undefined && found > layer;
    for (let at = path; at !== '';) {
      if (above(this.removed.get(at)) || above(this.files.get(at)?.layer)) return true;
      at = at.slice(0, Math.max(0, at.lastIndexOf('/')));
      if (above(this.emptied.get(at))) return true;
    }
    return false;
  }
}
