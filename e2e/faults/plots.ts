import type { AlertType } from '../../contracts/alert.js';
import { advisory } from '../loopback/osv-bucket.js';
import { HIGH, INSTALL_HOOK } from '../watching-world.fixture.js';
import type { Outside } from './outside.js';

type Act = (outside: Outside, name: string) => unknown;

/** Something that happens to a tool, and the alert that it calls for. One that calls for none leads to `version`. */
export type Step = { readonly act: Act } & ({ readonly alert: AlertType } | { readonly version: string });

/** What happens to one tool, in order. `begin` comes before it is watched. */
export interface Plot {
  readonly title: string;
  readonly begin: Act;
  readonly steps: readonly Step[];
}

function release(version: string, manifest: Record<string, unknown> = {}): Act {
  return ({ npm }, name) => npm.publish({ name, version, manifest });
}

function attested(version: string): Act {
  return (outside, name) => outside.publishAttested(name, version);
}

export const DRIFTS: Plot = {
  title: 'drifts',
  begin: release('1.0.0'),
  steps: [
    { act: release('1.0.1'), version: '1.0.1' },
    { act: release('1.0.2', INSTALL_HOOK), alert: 'tool.drifted' },
  ],
};

export const PLOTS: readonly Plot[] = [
  DRIFTS,
  {
    title: 'stays-eligible',
    begin: attested('1.0.0'),
    steps: [
      { act: attested('1.0.1'), version: '1.0.1' },
      { act: attested('1.0.2'), version: '1.0.2' },
    ],
  },
  {
    title: 'loses-provenance',
    begin: attested('1.0.0'),
    steps: [
      {
        act: (outside, name) => release('1.0.1', { repository: `acme/${name}` })(outside, name),
        alert: 'tool.drifted',
      },
    ],
  },
  {
    title: 'wrongly-accused',
    begin: attested('1.0.0'),
    steps: [
      { act: ({ osv }, name) => osv.publish(advisory(`GHSA-${name}`, name, 'all', HIGH)), alert: 'advisory.published' },
      { act: ({ osv }, name) => osv.withdraw(`GHSA-${name}`), alert: 'advisory.withdrawn' },
    ],
  },
  {
    title: 'bad-dependency',
    begin: ({ npm }, name) => {
      npm.publish({ name: `${name}-lib`, version: '1.0.0' });
      npm.publish({ name, version: '1.0.0', manifest: { dependencies: { [`${name}-lib`]: '^1.0.0' } } });
    },
    steps: [
      {
        act: ({ osv }, name) => osv.publish(advisory(`MAL-${name}`, `${name}-lib`, ['1.0.0'])),
        alert: 'advisory.published',
      },
    ],
  },
];
