import { metrics } from '@opentelemetry/api';
import type { Attributes, Counter, Histogram } from '@opentelemetry/api';

const SECONDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 900, 3600];

/** Instruments made before the SDK starts stay silent, so make them as a service starts and not at import. */
const meter = (): ReturnType<typeof metrics.getMeter> => metrics.getMeter('stillsafe');

export function counter(name: string, description: string): Counter {
  return meter().createCounter(name, { description });
}

export function stopwatch(name: string, description: string): Histogram {
  return meter().createHistogram(name, { description, advice: { explicitBucketBoundaries: SECONDS } });
}

/** A gauge that is read only when something collects it. */
export function observe(
  name: string,
  description: string,
  read: () => Promise<{ value: number; labels: Attributes }[]>,
): void {
  meter()
    .createObservableGauge(name, { description })
    .addCallback(async (result) => {
      for (const { value, labels } of await read()) result.observe(value, labels);
    });
}
