import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';

export class DataFolderInUse extends Error {
  constructor(folder: string) {
    super(`Another Stillsafe process holds ${folder}. Stop it first, or set STILLSAFE_DATA_DIR to another folder.`);
  }
}

/** The folder that holds the embedded database, keys and caches. Only its owner can read it. */
export class DataFolder {
  constructor(readonly root: string) {}

  path(name: string): string {
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    return join(this.root, name);
  }

  read(name: string): string | undefined {
    const path = join(this.root, name);
    return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  }

  /** Replaces the file whole, so that no reader sees half of it. */
  write(name: string, content: string): void {
    const draft = this.path(`${name}.${process.pid}`);
    writeFileSync(draft, `${content}\n`, { mode: 0o600, flush: true });
    renameSync(draft, this.path(name));
  }

  /** An operating-system lock, which a killed process gives up. Returns its release, or undefined if it is taken. */
  tryLock(name: string): (() => void) | undefined {
    const fd = openSync(this.path(`${name}.lock`), 'a+', 0o600);
    if (tryLock(fd)) return () => closeSync(fd);
    closeSync(fd);
    return undefined;
  }

  /** Reads a secret, making it on first use. Processes that start together get the same one. */
  async secret(name: string, make: () => string): Promise<string> {
    for (;;) {
      const existing = this.read(name);
      if (existing) return existing;
      const release = this.tryLock('secrets');
      if (!release) {
        await setTimeout(20);
        continue;
      }
      try {
        if (!this.read(name)) this.write(name, make());
      } finally {
        release();
      }
    }
  }
}
