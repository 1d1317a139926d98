import type { ParkedEvent } from '../../../contracts/http/operations.js';
import { withServer } from '../connection/with-server.js';
import { print, printJson, printList } from '../terminal/output.js';
import type { JsonOption } from '../terminal/output.js';

export interface RedriveOptions extends JsonOption {
  readonly service?: string;
  readonly position?: string;
}

export async function listParked(options: JsonOption): Promise<void> {
  const parked = await withServer((client) => client.all<ParkedEvent>('/v1/parked'));
  printList(parked, options, ['Position', 'Service', 'Event', 'Stream', 'Error'], (event) => [
    String(event.position),
    event.consumer,
    event.type,
    event.stream,
    event.error,
  ]);
}

export async function redrive({ service, position, json }: RedriveOptions): Promise<void> {
  const request = { consumer: service, position: position === undefined ? undefined : Number(position) };
  const reply = await withServer((client) => client.post<{ redriven: number }>('/v1/parked/redrive', request));
  if (json) printJson(reply);
  else print(`${reply.redriven} parked events will be tried again.`);
}
