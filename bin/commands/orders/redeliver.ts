import { redeliverOrder, redeliverUndelivered } from '../../../functions/admin/orders/redeliver';
import { InputError } from '../../../functions/platform/errors';
import { type AdminOptions, openAdmin } from '../context';
import { print } from '../terminal';

export interface RedeliverOptions extends AdminOptions {
  event?: string;
  to?: string;
  undelivered?: boolean;
}

export async function runRedeliver(id: string | undefined, options: RedeliverOptions): Promise<void> {
  if ((id === undefined) === !options.undelivered)
    throw new InputError('Name one order, or give --undelivered.');
  const context = await openAdmin(options);
  const queued = await (id === undefined
    ? redeliverUndelivered(context, options.to)
    : redeliverOrder(context, id, { eventId: options.event, to: options.to }));
  print(
    options,
    { queued },
    queued.length > 0 ? queued.map((eventId) => `Queued ${eventId}`) : ['Every event has been accepted.'],
  );
}
