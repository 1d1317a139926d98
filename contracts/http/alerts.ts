import { z } from 'zod';
import { Alert, DeliveryState, MessageType } from '../alert.js';
import { Timestamp } from '../primitives.js';
import { ChannelType } from '../watchlist.js';
import { PageQuery } from './page.js';

export const DeliveryView = z.object({
  channel: z.uuid(),
  type: ChannelType,
  state: DeliveryState,
  attempts: z.int(),
  error: z.string().nullable(),
  attempted_at: Timestamp.nullable(),
  next_attempt_at: Timestamp.nullable(),
});
export type DeliveryView = z.infer<typeof DeliveryView>;

export const AlertView = Alert.extend({
  id: z.uuid(),
  watchlist_id: z.uuid(),
  /** That of the delivery most in need of attention. Null when the watchlist had no channel. */
  state: DeliveryState.nullable(),
  deliveries: z.array(DeliveryView),
  acknowledged_at: Timestamp.nullable(),
  acknowledged_by: z.string().nullable(),
});
export type AlertView = z.infer<typeof AlertView>;

export const AlertQuery = PageQuery.extend({
  cursor: z
    .string()
    .regex(/^\d{1,15}$/)
    .optional(),
  watchlist: z.uuid().optional(),
  type: MessageType.optional(),
  /** Alerts with at least one delivery in this state. */
  state: DeliveryState.optional(),
  acknowledged: z.stringbool().optional(),
});
export type AlertQuery = z.infer<typeof AlertQuery>;

export const Redelivery = z.object({
  /** Send it to this channel, whatever became of it there. By default, to each that has not received it. */
  channel: z.uuid().optional(),
});
