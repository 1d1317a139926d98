import { expect, it } from '@jest/globals';
import { eventually } from '../harness/index.js';
import type { Surfaces } from './world.fixture.js';

export function adoptionScenarios(world: Surfaces) {
  const measured = (tool: string) =>
    eventually(async () => {
      const adoption = await world.stillsafe.tool(tool, '/adoption');
      return adoption.measured_at === null ? null : adoption;
    });

  it('gives a figure for each surface', async () => {
    const { counters, crates, github, hub, registry, stillsafe } = world;
    counters.app.get('/v2/repositories/acme/used', (_request, response) => void response.json({ pull_count: 5e9 }));
    crates.publish({ name: 'used', vers: '1.0.0' });
    github.push('acme/used', { 'SKILL.md': '# Notes' });
    github.describe('acme/used', { stargazers_count: 4000 });
    hub.push('acme/used', { 'README.md': '' }, { downloads: 10, likes: 2 });
    await registry.push('acme/used', 'latest', { layers: [{}] });
    const expected = {
      'crates:used': { level: 'rising', downloads: 12 },
      'github.com/acme/used': { level: 'established', stars: 4000 },
      'skill:acme/used': { level: 'established', stars: 4000 },
      'hf:acme/used': { level: 'rising', downloads: 10, likes: 2 },
      'docker:acme/used': { level: 'established', pulls: 5e9 },
    };
    await Promise.all(Object.keys(expected).map((tool) => stillsafe.verdict(tool)));
    for (const [tool, figures] of Object.entries(expected)) expect(await measured(tool)).toMatchObject(figures);
  });

  it('changes no answer, score or certification, and is never asked about a private tool', async () => {
    const { counters, github, npm, stillsafe } = world;
    counters.app.get('/api/v1/packages/lookup', ({ query }, response) => {
      response.json(query.purl === 'pkg:npm/famous' ? [{ downloads: 9e6, dependent_packages_count: 900 }] : []);
    });
    github.push('acme/secret', { 'a.js': '' });
    github.describe('acme/secret', { private: true, stargazers_count: 7 });
    await stillsafe.verdict('github.com/acme/secret');
    for (const name of ['obscure', 'famous']) {
      npm.publish({ name, version: '1.0.0' });
      await stillsafe.verdict(`npm:${name}`);
    }
    expect(await measured('npm:famous')).toMatchObject({ level: 'established', downloads: 9e6, dependents: 900 });

    const judgement = async (tool: string) => {
      const { decision, trust_score, score_steps, certified, certified_mark } = await stillsafe.verdict(tool);
      return { decision, trust_score, score_steps, certified, certified_mark };
    };
    expect(await judgement('npm:famous')).toEqual(await judgement('npm:obscure'));
    for (const tool of ['npm:obscure', 'github.com/acme/secret']) {
      expect(await stillsafe.tool(tool, '/adoption')).toMatchObject({ level: null, stars: null, measured_at: null });
    }
  });
}
