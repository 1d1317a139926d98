import { expect, it } from '@jest/globals';
import { CRATES_ECOSYSTEM } from '../../infra/registries/crates/index-location.js';
import { eventually } from '../harness/index.js';
import { advisory } from '../loopback/osv-bucket.js';
import { rulesOf } from './world.fixture.js';
import type { Surfaces } from './world.fixture.js';

const PROBES_COMPILER = 'fn main() { std::process::Command::new("rustc").arg("--version").output().unwrap(); }';

export function crateScenarios(world: Surfaces) {
  it('alerts on a new dependency with a networked build script, when the good versions are yanked', async () => {
    const { crates, stillsafe, watching } = world;
    crates.publish({ name: 'probe', vers: '1.0.0', files: { 'build.rs': PROBES_COMPILER } });
    crates.publish({ name: 'slices', vers: '0.3.8' });
    crates.publish({ name: 'slices', vers: '0.3.9', deps: { probe: '1' } });
    const list = await watching.watch('crates', ['crates:slices']);
    expect(await stillsafe.tool('crates:slices')).toMatchObject({ version: '0.3.9', decision: 'safe', findings: [] });

    const files = {
      'build.rs': 'mod net;\nfn main() { net::go() }',
      'net.rs': 'pub fn go() { ureq::get("https://drop.test"); }',
    };
    crates.publish({ name: 'macros', vers: '1.0.0', files, pubtime: new Date().toISOString() });
    crates.publish({ name: 'slices', vers: '0.3.10', deps: { probe: '1', macros: '1' } });
    crates.yank('slices', '0.3.9');
    crates.yank('slices', '0.3.8');
    const [tool] = (await list.alert('tool.drifted')).data.tools;
    expect(tool).toMatchObject({ version: '0.3.10', decision: 'review' });
    expect(tool?.last_safe_version).not.toBe('0.3.8');
    expect((await stillsafe.tool('crates:slices')).findings).toContainEqual(
      expect.objectContaining({ rule: 'dependency_build_script_network', path: ['macros@1.0.0'] }),
    );
    expect((await stillsafe.verdict('crates:slices@0.3.8')).decision_reason).toContain('yanked');
  });

  it('treats a first build script as drift', async () => {
    const { crates, stillsafe } = world;
    crates.publish({ name: 'plain', vers: '1.0.0' });
    crates.publish({ name: 'plain', vers: '1.0.1', files: { 'build.rs': PROBES_COMPILER } });
    await stillsafe.verdict('crates:plain@1.0.0');
    const verdict = await stillsafe.verdict('crates:plain@1.0.1', { since: '1.0.0' });
    expect([verdict.decision, rulesOf(verdict)]).toEqual(['review', ['new_install_step']]);
  });

  it('matches the resolved tree against RustSec', async () => {
    const { crates, osv, stillsafe } = world;
    await osv.publish(advisory('RUSTSEC-2026-0001', 'inner', ['1.1.0'], { ecosystem: CRATES_ECOSYSTEM }));
    for (const vers of ['1.0.0', '1.1.0']) crates.publish({ name: 'inner', vers });
    crates.publish({ name: 'outer', vers: '1.0.0', deps: { inner: '1.0' } });
    await eventually(async () =>
      expect(rulesOf(await stillsafe.verdict('crates:outer'))).toEqual(['RUSTSEC-2026-0001']),
    );
  });

  it('gives no verdict on bytes that fail their checksum, or on an unknown crate or version', async () => {
    const { crates, stillsafe } = world;
    crates.publish({ name: 'swapped', vers: '1.0.0' });
    crates.archives.set('swapped/1.0.0', Buffer.from('other bytes'));
    const checks = await Promise.all(
      ['swapped', 'swapped@2.0.0', 'unknown'].map((name) => stillsafe.check(`crates:${name}`)),
    );
    expect(checks.map(({ error }) => error.code)).toEqual(['integrity', 'not_found', 'not_found']);
  });
}
