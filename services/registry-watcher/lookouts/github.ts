import { LRUCache } from 'lru-cache';
import { GitHubClient, RepositoryState } from '../../../infra/registries/github/client.js';
import type { Lookout, Sighting } from '../lookout.js';

/** Without a token GitHub allows 60 requests an hour. A look takes two, and half of them are left for checks. */
const ANONYMOUS_MS_PER_REPOSITORY = 4 * 60_000;

/** The last anonymous look at each ref. The skills of one repository share it. */
const recent = new LRUCache<string, { at: number; sighting: Sighting }>({
  max: 10_000,
  ttl: 86_400_000,
  ttlAutopurge: true,
});

export const lookout: Lookout = {
  source: () => 'github',
  async look({ name, version }, etag, { settings, outbound }) {
    const repo = name.split('/', 2).join('/');
    const key = `${repo}@${version}`;
    const last = recent.get(key);
    if (last && Date.now() - last.at < recent.size * ANONYMOUS_MS_PER_REPOSITORY) return last.sighting;

    const known = etag ? RepositoryState.parse(JSON.parse(etag)) : undefined;
    const state = await new GitHubClient(settings, outbound).state(repo, version, known);
    const sighting = {
      fingerprint: `${state.commit}${state.archived ? ' archived' : ''}`,
      etag: JSON.stringify(state),
      resolved: { version: state.commit, deprecated: state.archived },
    };
    if (!settings.GITHUB_TOKEN && !settings.STILLSAFE_GITHUB_URL) recent.set(key, { at: Date.now(), sighting });
    return sighting;
  },
};
