import { trace } from '@opentelemetry/api';
import { destination, pino } from 'pino';
import { messageOf } from '../failure.js';

/** JSON lines on standard error. Errors are cut down to their message and stack: their other fields hold requests. */
export const log = pino(
  {
    level: 'warn',
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: (error: unknown) => (error instanceof Error && error.stack) || messageOf(error) },
    mixin: () => ({ trace_id: trace.getActiveSpan()?.spanContext().traceId }),
  },
  destination({ fd: 2, sync: true }),
);
