import { z } from 'zod';
import { v1 } from './envelope.js';

export const advisoryEvents = {
  /** On the stream `osv:ECOSYSTEM`: someone asked about an ecosystem that the mirror does not hold. */
  'ecosystem.requested': v1({ ecosystem: z.string() }),
};
