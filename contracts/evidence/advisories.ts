import { z } from 'zod';
import { Severity } from '../primitives.js';
import { PackageVersion } from '../target.js';

/** One flaw in one package version. Records that are aliases of one another make one match. */
export const AdvisoryMatch = z.object({
  id: z.string(),
  aliases: z.array(z.string()),
  summary: z.string(),
  severity: Severity.nullable(),
  /** `suspected`: covered only by the open range of a `MAL-` record that also lists other versions. */
  malicious: z.enum(['listed', 'suspected']).nullable(),
  /** RustSec's `unmaintained`, `unsound` or `notice`. */
  informational: z.string().nullable(),
  package: PackageVersion,
  /** `name@version` from a direct dependency down to the package. Empty for the tool itself. */
  path: z.array(z.string()),
  /** The lowest later version that fixes it. */
  fixed: z.string().nullable(),
});
export type AdvisoryMatch = z.infer<typeof AdvisoryMatch>;

export const Advisories = z.object({
  /** `not_applicable`: the release holds no package that OSV could list. */
  status: z.enum(['checked', 'not_consulted', 'unreachable', 'not_applicable']),
  /** Sorted by id, then package. Those found are listed even when another ecosystem went unchecked. */
  matches: z.array(AdvisoryMatch),
});
export type Advisories = z.infer<typeof Advisories>;
