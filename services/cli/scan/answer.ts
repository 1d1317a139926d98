import type { Scan } from '../../../contracts/evidence/scan.js';
import type { Severity } from '../../../contracts/primitives.js';
import { DECISIONS } from '../../../contracts/verdict.js';
import type { Decision } from '../../../contracts/verdict.js';
import { headline } from '../terminal/verdict-text.js';

const LITTLE_CODE = 8;

function decide({ findings, skipped, files_read }: Scan): [Decision, string] {
  const blocking = (severity: Severity): string | undefined => {
    const finding = findings.find((each) => each.installed && each.severity === severity);
    return finding && `${finding.message}${finding.file ? ` (${finding.file})` : ''}`;
  };
  const critical = blocking('critical');
  if (critical) return ['do_not_connect', critical];
  const unread = skipped.find(({ loaded }) => loaded);
  const doubt = blocking('high') ?? (unread && `${unread.path} could not be read: ${unread.reason}`);
  if (doubt) return ['review', doubt];
  const files = `${files_read} file${files_read === 1 ? '' : 's'}`;
  const isThin = files_read < LITTLE_CODE && !blocking('medium');
  return [
    'safe',
    isThin ? `Nothing found, but there was little code to inspect (${files})` : `Nothing blocking in ${files}`,
  ];
}

/** The answer that the static evidence alone gives. Medium and low findings cannot take a score under the review line. */
export function answerOf(scan: Scan): { decision: Decision; reason: string; headline: string; status: number } {
  const [decision, reason] = decide(scan);
  return { decision, reason, headline: headline(decision, reason), status: DECISIONS.indexOf(decision) };
}
