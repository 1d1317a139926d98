import { fsyncSync } from 'node:fs';
import { dirname } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import type { PGliteOptions } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { syncFolder } from '../config/durable.js';

/** The part of Emscripten's file system for Node that its type declarations leave out. */
interface HostFiles {
  readonly stream_ops: { fsync?: (stream: { nfd: number; node: { isFolder: boolean } }) => number };
  realPath(node: object): string;
  /** Turns Node's errors into those that Postgres reads. */
  tryFSOperation(operation: () => void): void;
}

/** Emscripten answers `fsync` with success and does nothing, unless the file system has one. */
class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args);
    emscriptenOpts.preRun?.push((module) => {
      const files = module.NODEFS as unknown as HostFiles;
      const named = new WeakSet<object>();
      files.stream_ops.fsync = ({ nfd, node }) => {
        files.tryFSOperation(() => {
          if (node.isFolder) return syncFolder(files.realPath(node));
          fsyncSync(nfd);
          // Postgres counts on a new table's name being synced with its contents, which not every file system does.
          if (!named.has(node)) syncFolder(dirname(files.realPath(node)));
          named.add(node);
        });
        return 0;
      };
    });
    return { emscriptenOpts };
  }
}

/** The host caches the same pages, and can take that memory back. WebAssembly never gives any up. */
const SMALL_CACHE = ['-c', 'shared_buffers=24MB'];

/** Makes a commit wait for the disk. PGlite's `-F` switches that off, and its `fdatasync` never reaches the host. */
export function durableOptions(path: string): PGliteOptions {
  return {
    fs: new SyncingFS(path),
    startParams: [
      ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
      '-c',
      'wal_sync_method=fsync',
      ...SMALL_CACHE,
    ],
  };
}
