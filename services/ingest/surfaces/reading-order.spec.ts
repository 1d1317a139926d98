import { describe, expect, it } from '@jest/globals';
import { shortened, withinBudget } from './reading-order.js';

describe('withinBudget', () => {
  const paths = ['logo.png', 'docs/guide.md', 'README.md', 'test/a.js', 'dist/deep/b.js', 'index.js', 'package.json'];
  const files = paths.map((path) => ({ path, size: 10 }));

  it('takes manifests and shipped code before anything else', () => {
    const { taken, left } = withinBudget(files, { files: 100, bytes: 30 });
    expect([...taken, ...left].map(({ path }) => path)).toEqual(paths.toReversed());
    expect(taken).toHaveLength(3);
  });

  it('lets no single large file crowd out the rest', () => {
    const { left } = withinBudget([{ path: 'a.js', size: 1000 }, ...files], { files: 100, bytes: 100 });
    expect(left).toEqual([{ path: 'a.js', size: 1000 }]);
  });
});

describe('shortened', () => {
  it('keeps a loaded file however long the list', () => {
    const skipped = Array.from({ length: 150 }, (_, index) => ({
      path: `${index}`,
      reason: '',
      loaded: index === 149,
    }));
    const short = shortened(skipped);
    expect([short.length, short[0]?.path, short.at(-1)?.path]).toEqual([101, '149', '50 more files']);
  });
});
