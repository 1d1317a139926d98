import { describe, expect, it } from '@jest/globals';
import { applyRules } from '../../artifact-rule.js';
import type { ImageFacts } from '../domain/image.js';
import { IMAGE_RULES } from './index.js';

const SECRET = 'q7Zp2Lm9Vw4k';

function findings({ config, ...facts }: Partial<ImageFacts>) {
  const image = { unreadLayers: [], checkedAt: '2026-06-01T00:00:00Z', config: { User: '1000', ...config }, ...facts };
  return applyRules(IMAGE_RULES, image);
}

describe('the image rules', () => {
  it.each<[string, Partial<ImageFacts>]>([
    ['image_runs_as_root', { config: { User: '' } }],
    ['image_runs_as_root', { config: { User: '0:1000' } }],
    ['image_exposes_ssh', { config: { ExposedPorts: { '22/tcp': {} } } }],
    ['image_exposes_ssh', { config: { Cmd: ['/usr/sbin/sshd', '-D'] } }],
    ['image_stale_base', { created: '2026-05-01T00:00:00Z', history: [{ created: '2024-01-01T00:00:00.123456789Z' }] }],
    ['image_embedded_secret', { config: { Env: [`DB_PASSWORD=${SECRET}`] } }],
    ['image_embedded_secret', { config: { Env: [`DATABASE=postgres://app:${SECRET}@db.test/app`] } }],
    ['image_embedded_secret', { config: { Labels: { 'com.acme.api-key': SECRET } } }],
    ['image_embedded_secret', { history: [{ created_by: `RUN |1 NPM_TOKEN=${SECRET} /bin/sh -c npm ci` }] }],
  ])('raises %s, and never quotes a secret', (rule, facts) => {
    expect(findings(facts).map((finding) => finding.rule)).toEqual([rule]);
    expect(JSON.stringify(findings(facts))).not.toContain(SECRET);
  });

  it('is quiet on an honest image', () => {
    const Env = [
      'GPG_KEY=A035C8C19219BA821ECEA86B64E628F8D684696D',
      'API_KEY=',
      'API_KEY=your-key-here',
      'DB_PASSWORD_FILE=/run/secrets/db',
      'APP_CREDENTIALS=/etc/app/key.json',
      'MAX_TOKEN=10000000',
      'TOKENIZERS_PARALLELISM=false',
      'DB_PASSWORD=${FROM_HOST}',
    ];
    const history = [{ created: '1970-01-01T00:00:00Z' }, { created: '2026-01-01T00:00:00Z' }];
    expect(
      findings({ config: { User: 'rooted', Env, ExposedPorts: { '2222/tcp': {}, '22/udp': {} } }, history }),
    ).toEqual([]);
  });
});
