import type { Diagnose, Diagnosis } from '../../infra/platform/diagnosis.js';
import { ISOLATION_NAMES, ISOLATIONS, tryIsolation, whySwitchedOff } from './host/isolation.js';
import { findFaketime } from './host/runtimes.js';

const NOTHING_RUNS = 'Tools are read but not run, so their behaviour is not checked and none can be certified.';

export const diagnose: Diagnose = async (settings) => {
  const subject = 'Sandbox';
  const off = whySwitchedOff(settings);
  if (off) return [{ subject, status: 'limited', detail: NOTHING_RUNS, remedy: off }];

  const allowed = ISOLATIONS.filter((isolation) => ['auto', isolation].includes(settings.STILLSAFE_SANDBOX));
  const tried = await Promise.all(allowed.map((isolation) => tryIsolation(isolation)));
  const problems = tried.flatMap((outcome) => ('problem' in outcome ? outcome.problem : [])).join(' ');
  const [working] = tried.flatMap((outcome) => ('confinement' in outcome ? outcome.confinement : []));
  if (!working) return [{ subject, status: 'limited', detail: NOTHING_RUNS, remedy: problems }];

  const clock: Diagnosis = findFaketime()
    ? { subject: 'Sandbox clock', status: 'ok', detail: 'Each run is repeated with the clock a year ahead.' }
    : {
        subject: 'Sandbox clock',
        status: 'limited',
        detail: 'libfaketime is missing, so code that waits for a date is not seen, and every run is partial.',
        remedy: 'Install it with "apt install faketime".',
      };
  return [
    { subject, status: 'ok', detail: `Tools run under ${ISOLATION_NAMES[working.isolation]}. ${problems}`.trim() },
    clock,
  ];
};
