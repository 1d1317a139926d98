import { z } from 'zod';
import { Target } from '../target.js';
import { v1 } from './envelope.js';

export const watchingEvents = {
  /** On the tool's stream, ahead of the `check.requested` that gets the watch its first result. */
  'watch.added': v1({ watchlist: z.uuid(), target: Target }),
  'watch.removed': v1({ watchlist: z.uuid(), target: Target }),
};
