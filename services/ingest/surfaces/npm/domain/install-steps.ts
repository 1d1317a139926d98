import type { InstallStep } from '../../../../../contracts/evidence/release.js';
import type { Manifest, PackageJson } from '../../../../../infra/registries/npm/packument.js';

/** `prepare` is not among them: npm does not run it for a package from a registry. */
const HOOKS = ['preinstall', 'install', 'postinstall'];
const GYP_BUILD = 'node-gyp rebuild';

/**
 * What npm runs on installing a package. A registry's manifest need not agree with the package.json in the tarball,
 * and npm consults both, so a hook in either counts.
 */
export function installSteps(
  listed: Partial<Manifest>,
  packed?: { packageJson: PackageJson; hasGyp: boolean },
): InstallStep[] {
  const scripts = { ...listed.scripts, ...packed?.packageJson.scripts };
  // Publishing writes this script into the manifest of a package that has a binding.gyp.
  const implied = listed.gypfile === true && scripts.install === GYP_BUILD && !packed?.packageJson.scripts?.install;
  if (implied) delete scripts.install;

  const steps = HOOKS.flatMap((name): InstallStep[] =>
    scripts[name]?.trim() ? [{ kind: 'hook', name, command: scripts[name] }] : [],
  );
  const builds = packed?.hasGyp ? packed.packageJson.gypfile !== false : listed.gypfile === true;
  if (implied || (builds && !scripts.install && !scripts.preinstall))
    steps.push({ kind: 'binding.gyp', name: 'binding.gyp', command: GYP_BUILD });
  return steps.length === 0 && listed.hasInstallScript ? [{ kind: 'hook', name: 'install', command: null }] : steps;
}
