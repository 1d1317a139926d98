import pep440 from '@renovatebot/pep440';
import { group } from 'd3-array';
import type { Project, ProjectFile } from './project.js';

export interface ProjectRelease {
  readonly version: string;
  readonly files: readonly ProjectFile[];
}

function isPrerelease(version: string): boolean {
  return pep440.explain(version)?.is_prerelease === true;
}

export function allows(specifier: string, version: string): boolean {
  return specifier === '' || pep440.satisfies(version, specifier, { prereleases: true });
}

/**
 * The releases that meet every specifier, in pip's order of preference. A yanked file needs an exact pin, and a
 * pre-release needs a specifier that names one, or there to be nothing else.
 */
export function* releasesMeeting(
  { files }: Pick<Project, 'files'>,
  specifiers: readonly string[],
): Generator<ProjectRelease> {
  const clauses = specifiers.flatMap((specifier) => specifier.split(',').map((clause) => clause.trim()));
  const pinned = clauses.some((clause) => /^===?[^*]+$/.test(clause));
  const invited = clauses.some((clause) => !clause.startsWith('!=') && isPrerelease(clause.replace(/^[<>=~\s]+/, '')));
  const offered = files.filter(({ yanked }) => pinned || yanked === null);
  const releases = group(offered, ({ version }) => version);
  const heldBack: ProjectRelease[] = [];
  let found = false;
  for (const [version, ofVersion] of releases) {
    if (!specifiers.every((specifier) => allows(specifier, version))) continue;
    // While a release has files that are not yanked, an install takes one of those.
    const standing = ofVersion.filter(({ yanked }) => yanked === null);
    const release = { version, files: standing.length > 0 ? standing : ofVersion };
    if (invited || !isPrerelease(version)) {
      found = true;
      yield release;
    } else {
      heldBack.push(release);
    }
  }
  if (!found) yield* heldBack;
}

/** The release that a target names: a version, a specifier, or null for what a fresh install would get. */
export function pickRelease(project: Pick<Project, 'files'>, wanted: string | null): ProjectRelease | undefined {
  const [release] = releasesMeeting(project, wanted === null ? [] : [pep440.valid(wanted) ? `==${wanted}` : wanted]);
  // Where every release is yanked, the newest one tells the user why.
  const newest = project.files[0]?.version;
  return release ?? (wanted === null && newest ? pickRelease(project, newest) : undefined);
}
