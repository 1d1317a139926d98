export interface ArchiveLimits {
  /** Unpacked bytes in all. */
  readonly maxBytes: number;
  /** Files, folders and links in all. */
  readonly maxEntries: number;
  /** Unpacked bytes for each packed byte. */
  readonly maxRatio: number;
  /** The ratio is not held against an archive that unpacks to less than this: generated code packs very well. */
  readonly ratioFloorBytes: number;
}

export const MIB = 1 << 20;

export const ARCHIVE_LIMITS: ArchiveLimits = {
  maxBytes: 1024 * MIB,
  maxEntries: 50_000,
  maxRatio: 200,
  ratioFloorBytes: 64 * MIB,
};

/** The largest package file that is downloaded. */
export const MAX_DOWNLOAD_BYTES = 256 * MIB;

export function inMib(bytes: number): string {
  return `${Number((bytes / MIB).toFixed(2))} MiB`;
}
