import { describe, expect, it } from '@jest/globals';
import { locateImage } from './location.js';

describe('locateImage', () => {
  it('tells the default registry from one that the user names', () => {
    expect(locateImage('redis', {})).toMatchObject({ repositories: ['library/redis'], userNamed: false });
    expect(locateImage('ghcr.io/a/b', {})).toMatchObject({ base: 'https://ghcr.io', userNamed: false });
    expect(locateImage('registry.test/a/b', {})).toMatchObject({ base: 'https://registry.test', userNamed: true });
    expect(locateImage('localhost:5000/a', {})).toMatchObject({ base: 'http://localhost:5000', userNamed: true });
  });

  it('gives each registry only its own credentials', () => {
    const settings = { STILLSAFE_OCI_AUTH: 'hub:pass=word, ghcr.io=me:token registry.test:5000=you:secret' };
    const names = ['a/b', 'ghcr.io/a/b', 'registry.test:5000/a', 'registry.test/a'];
    expect(names.map((name) => locateImage(name, settings).credentials)).toEqual([
      'hub:pass=word',
      'me:token',
      'you:secret',
      undefined,
    ]);
  });
});
