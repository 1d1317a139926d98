import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { Verdict } from '../contracts/verdict.js';
import {
  eventually,
  needs,
  onEitherBus,
  program,
  quickestBus,
  scratch,
  SHARED_DATA,
  sharedData,
} from './harness/index.js';
import type { Files } from '../services/cli/demo/loopback/archives.js';
import { LoopbackGitHub } from './loopback/github.js';
import { advisory } from './loopback/osv-bucket.js';
import { PypiIndex } from './loopback/pypi-index.js';
import { testSigstore } from '../services/cli/demo/loopback/sigstore.js';
import type { TestSigstore } from '../services/cli/demo/loopback/sigstore.js';
import { HIGH, WatchingWorld } from './watching-world.fixture.js';

const SOURCE = { 'index.js': 'exports.answer = 42;\n' };

const failedChecks = ({ certified }: Verdict) => certified.checks.filter(({ passed }) => !passed).map(({ id }) => id);

onEitherBus('provenance and certification', (bus) => {
  const rootFile = join(scratch('trust'), 'trusted_root.json');
  let world: WatchingWorld;
  let github: LoopbackGitHub;
  let pypi: PypiIndex;
  let sigstore: TestSigstore;

  function trust(root: string) {
    writeFileSync(`${rootFile}.new`, root);
    renameSync(`${rootFile}.new`, rootFile);
  }

  async function publishAttested(name: string, version: string, files: Files = SOURCE, builtIn = `acme/${name}`) {
    const commit = github.push(builtIn, { ...SOURCE, 'package.json': JSON.stringify({ name, version: '0.0.0-dev' }) });
    const release = { name, version, files, manifest: { repository: `github:acme/${name}` } };
    world.npm.publish(await sigstore.attestNpm(release, { repository: builtIn, commit }));
  }

  async function watchEligible(name: string) {
    await publishAttested(name, '1.0.0');
    const list = await world.watch(name, [`npm:${name}`]);
    expect(failedChecks(await world.stillsafe.tool(`npm:${name}`))).toEqual([]);
    return list;
  }

  const isEligible = async (name: string) => (await world.stillsafe.tool(`npm:${name}`)).certified.eligible;

  beforeAll(async () => {
    [github, pypi, sigstore] = await Promise.all([new LoopbackGitHub().start(), PypiIndex.start(), testSigstore()]);
    trust(sigstore.trustedRoot);
    world = await WatchingWorld.start(bus, {
      STILLSAFE_SOURCES: 'npm,pypi,osv,github',
      STILLSAFE_GITHUB_URL: github.url,
      STILLSAFE_PYPI_URL: pypi.url,
      STILLSAFE_TRUST_ROOT: rootFile,
    });
  });

  afterAll(() => Promise.all([world.stop(), github.close(), pypi.close()]));

  it('takes eligibility away from a release without provenance, with one alert that says so', async () => {
    const list = await watchEligible('loses-provenance');
    world.npm.publish({
      name: 'loses-provenance',
      version: '1.0.1',
      manifest: { repository: 'acme/loses-provenance' },
    });

    const { data } = await list.alert('tool.drifted');
    expect(data.tools).toMatchObject([
      {
        version: '1.0.1',
        decision: 'review',
        last_safe_version: '1.0.0',
        certification: { change: 'revoked', before: 'eligible', reason: expect.stringMatching(/provenance/) },
      },
    ]);
    await world.drain('npm:loses-provenance');
    expect(await list.types()).toEqual(['watch.started', 'tool.drifted']);
    expect(await isEligible('loses-provenance')).toBe(false);
  });

  it('takes it away for a high advisory, and restores it when that is withdrawn', async () => {
    const list = await watchEligible('advised');
    await world.osv.publish(advisory('GHSA-test-high-0001', 'advised', ['1.0.0'], HIGH));
    expect((await list.alert('advisory.published')).data.tools).toMatchObject([
      { advisories: ['GHSA-test-high-0001'], certification: { change: 'revoked' } },
    ]);
    await eventually(async () => !(await isEligible('advised')));

    await world.osv.withdraw('GHSA-test-high-0001');
    expect((await list.alert('advisory.withdrawn')).data.tools).toMatchObject([
      { decision: 'safe', certification: { change: 'granted', after: 'eligible' } },
    ]);
    await world.drain('npm:advised');
    expect(await list.types()).toEqual(['watch.started', 'advisory.published', 'advisory.withdrawn']);
    expect(await isEligible('advised')).toBe(true);
  });

  it('names the check that a changed file, extra code or another repository fails', async () => {
    await publishAttested('changed', '1.0.0', { 'index.js': 'exports.answer = 43;\n' });
    await publishAttested('extra', '1.0.0', { ...SOURCE, 'more.js': 'exports.more = 1;\n' });
    await publishAttested('built', '1.0.0', { ...SOURCE, 'dist/index.js': 'exports.answer=42' });
    await publishAttested('elsewhere', '1.0.0', SOURCE, 'stranger/fork');
    const verdicts = await Promise.all(
      ['changed', 'extra', 'built', 'elsewhere'].map((name) => world.stillsafe.verdict(`npm:${name}`)),
    );
    expect(verdicts.map(failedChecks)).toEqual([
      ['matches_source'],
      ['matches_source'],
      [],
      ['provenance_verified', 'matches_source'],
    ]);
  });

  needs(program('python3'))('PyPI', () => {
    it('makes a project with PEP 740 provenance eligible', async () => {
      const files = { 'attested/__init__.py': 'ANSWER = 42\n' };
      const commit = github.push('acme/attested', {
        'src/attested/__init__.py': 'ANSWER = 42\n',
        'pyproject.toml': '[project]\nname = "attested"\n',
      });
      await pypi.publish({
        name: 'attested',
        version: '1.0',
        files,
        metadata: ['Project-URL: Source, https://github.com/acme/attested'],
        attest: (filename, bytes) => sigstore.attestPypi(filename, bytes, { repository: 'acme/attested', commit }),
      });
      const verdict = await world.stillsafe.verdict('pypi:attested');
      expect([failedChecks(verdict), verdict.coverage.provenance.commit]).toEqual([[], commit]);
    });

    it('verifies what a Google Cloud account publishes', async () => {
      const build = { repository: '', commit: '', account: 'release@acme.test' };
      await pypi.publish({
        name: 'clouded',
        version: '1.0',
        attest: (filename, bytes) => sigstore.attestPypi(filename, bytes, build),
      });
      const { coverage } = await world.stillsafe.verdict('pypi:clouded');
      expect(coverage.provenance).toMatchObject({ status: 'verified', signer: build.account });
    });
  });

  it('revokes from the stored bundle when the trust root changes, and restores when it changes back', async () => {
    const list = await watchEligible('reverified');
    world.npm.failWith = 503;
    trust((await testSigstore()).trustedRoot);
    const revoked = await eventually(
      () => list.alerts().find(({ data }) => data.tools[0]?.certification?.change === 'revoked') ?? null,
    );
    expect(revoked.data.tools[0]!.certification!.reason).toMatch(/trust root/);

    world.npm.failWith = undefined;
    trust(sigstore.trustedRoot);
    await eventually(() => isEligible('reverified'));
  });
});

needs(sharedData())('a real release', () => {
  it('shows verified provenance for sigstore@0.4.0, with its own tarball and attestations', async () => {
    const [folder, shared] = [scratch('real'), join(SHARED_DATA, 'provenance')];
    execFileSync('npm', ['pack', '--silent', '--prefer-offline', 'sigstore@0.4.0'], { cwd: folder });
    const world = await WatchingWorld.start(quickestBus(), { STILLSAFE_TRUST_ROOT: join(shared, 'trusted_root.json') });
    try {
      world.npm.publish({
        name: 'sigstore',
        version: '0.4.0',
        manifest: { repository: 'github:sigstore/sigstore-js' },
        tarball: readFileSync(join(folder, 'sigstore-0.4.0.tgz')),
        attestations: JSON.parse(readFileSync(join(shared, 'npm-sigstore-0.4.0.attestations.json'), 'utf8')),
      });
      const { coverage } = await world.stillsafe.verdict('npm:sigstore@0.4.0');
      expect(coverage.provenance).toMatchObject({
        status: 'verified',
        repository: expect.stringContaining('sigstore/sigstore-js'),
      });
    } finally {
      await world.stop();
    }
  });
});
