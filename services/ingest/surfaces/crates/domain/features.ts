import type { CrateVersion } from '../../../../../infra/registries/crates/client.js';

export interface Need {
  readonly name: string;
  readonly requirement: string;
  readonly features: readonly string[];
  /** True when it comes from another registry, where the name means another crate. */
  readonly foreign: boolean;
}

/** A target that no platform matches, which crates use to constrain a version without depending on it. */
const NO_PLATFORM = 'cfg(any())';

/** What building a crate with these features needs, on any platform. Build dependencies count, since they run. */
export function needsOf(crate: CrateVersion, features: ReadonlySet<string>): Need[] {
  const table = new Map(Object.entries({ ...crate.features, ...crate.features2 }));
  const active = new Set(features);
  const enabled = new Set<string>();
  const passedOn = new Map<string, string[]>();
  for (const feature of active) {
    const [, dependency, weak, inner] = /^(.+?)(\?)?\/(.+)$/.exec(feature) ?? [];
    if (dependency && inner) {
      passedOn.set(dependency, [...(passedOn.get(dependency) ?? []), inner]);
      if (!weak) active.add(dependency).add(`dep:${dependency}`);
    } else if (table.has(feature)) {
      for (const implied of table.get(feature) ?? []) active.add(implied);
    } else {
      enabled.add(feature.replace(/^dep:/, ''));
    }
  }
  return crate.deps
    .filter(({ kind, target }) => kind !== 'dev' && target !== NO_PLATFORM)
    .filter(({ name, optional }) => !optional || enabled.has(name))
    .map((dep) => ({
      name: dep.package ?? dep.name,
      requirement: dep.req,
      features: [...dep.features, ...(passedOn.get(dep.name) ?? []), ...(dep.default_features ? ['default'] : [])],
      foreign: Boolean(dep.registry),
    }));
}
