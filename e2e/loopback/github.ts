import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { ExpressServer } from './express-server.js';
import type { Entries } from './tar-entries.js';
import { tarOfEntries } from './tar-entries.js';

interface Facts {
  description?: string;
  archived?: boolean;
  private?: boolean;
  stargazers_count?: number;
}

interface Repository {
  facts: Facts;
  refs: Map<string, string>;
  commits: Map<string, Entries>;
}

/** GitHub's REST API, for `STILLSAFE_GITHUB_URL`: `await new LoopbackGitHub().start()`. */
export class LoopbackGitHub extends ExpressServer {
  /** The token that opens private repositories. */
  readonly token = 'loopback-github-token';
  /** While true, every request gets the 403 of an exhausted limit, which ends a second later. */
  exhausted = false;
  private readonly repositories = new Map<string, Repository>();

  constructor() {
    super();
    this.app.use('/repos/:owner/:name', (request, response, next) => {
      if (this.exhausted) {
        const reset = String(Math.ceil(Date.now() / 1000) + 1);
        return void response.set({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }).sendStatus(403);
      }
      const found = this.repositories.get(`${request.params.owner}/${request.params.name}`.toLowerCase());
      const hidden = found?.facts.private && request.headers.authorization !== `Bearer ${this.token}`;
      if (!found || hidden) return void response.sendStatus(404);
      response.locals.repository = found;
      next();
    });
    this.app.get('/repos/:owner/:name', (_request, response) => {
      response.json({ default_branch: 'main', archived: false, private: false, ...response.locals.repository.facts });
    });
    this.app.get('/repos/:owner/:name/commits/*ref', (request, response) => {
      const commit = resolve(response.locals.repository, request.params.ref.join('/'));
      response.status(commit ? 200 : 422).send(commit);
    });
    this.app.get('/repos/:owner/:name/tarball/*ref', (request, response) => {
      const commit = resolve(response.locals.repository, request.params.ref.join('/'));
      if (!commit) return void response.sendStatus(404);
      response.redirect(`/codeload/${request.params.owner}/${request.params.name}/${commit}`);
    });
    this.app.get('/codeload/:owner/:name/:commit', ({ params: { owner, name, commit } }, response) => {
      const files = this.repository(`${owner}/${name}`).commits.get(commit)!;
      response.send(gzipSync(tarOfEntries(files, `${owner}-${name}-${commit.slice(0, 7)}/`)));
    });
  }

  /** Adds a commit that holds exactly `files`, moves `ref` to it and returns its hash. */
  push(repo: string, files: Entries, { ref = 'main', commit = '' } = {}): string {
    const { refs, commits } = this.repository(repo);
    const hash =
      commit ||
      createHash('sha1')
        .update(JSON.stringify([repo, commits.size, files]))
        .digest('hex');
    commits.set(hash, files);
    refs.set(ref, hash);
    return hash;
  }

  describe(repo: string, facts: Facts): void {
    Object.assign(this.repository(repo).facts, facts);
  }

  private repository(repo: string): Repository {
    const found = this.repositories.get(repo.toLowerCase()) ?? { facts: {}, refs: new Map(), commits: new Map() };
    this.repositories.set(repo.toLowerCase(), found);
    return found;
  }
}

function resolve({ refs, commits }: Repository, ref: string): string | undefined {
  return refs.get(ref === 'HEAD' ? 'main' : ref) ?? [...commits.keys()].find((commit) => commit.startsWith(ref));
}
