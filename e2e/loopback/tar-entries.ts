import { Header } from 'tar';

/** A file's content, or a link to another path. */
export type Entries = Record<string, string | Buffer | { symlink: string } | { hardlink: string }>;

/** An uncompressed tar with the entries in the order given. */
export function tarOfEntries(entries: Entries, prefix = ''): Buffer {
  const blocks = Object.entries(entries).flatMap(([name, content]) => {
    const isFile = typeof content === 'string' || Buffer.isBuffer(content);
    const body = Buffer.from(isFile ? content : '');
    const kind = isFile
      ? ({ type: 'File' } as const)
      : 'symlink' in content
        ? ({ type: 'SymbolicLink', linkpath: content.symlink } as const)
        : ({ type: 'Link', linkpath: content.hardlink } as const);
    const header = Buffer.alloc(512);
    new Header({ path: prefix + name, mode: 0o644, size: body.length, mtime: new Date(0), ...kind }).encode(header);
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
