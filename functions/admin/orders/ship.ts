import * as z from 'zod';
import { recordChange } from '../../orders/deps';
import type { Order } from '../../orders/order';
import { findShipment, shipmentRequestSchema, withShipment } from '../../orders/ship';
import { InputError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { requireOrder } from './select';

export interface ShipResult {
  order: Order;
  /** Counts the order's shipments from 1. */
  shipment: number;
  /** It was already recorded, so nothing changed. */
  repeat: boolean;
}

/** Takes a `ShipmentRequest`, unchecked. */
export async function shipOrder(context: AdminContext, id: string, input: unknown): Promise<ShipResult> {
  const { data: request, error } = shipmentRequestSchema.safeParse(input);
  if (error) throw new InputError(`The shipment is not valid.\n${z.prettifyError(error)}`);
  const now = context.clock.now();
  let order = await requireOrder(context, id);
  const repeat = withShipment(order, request, now) === undefined;
  if (!repeat) {
    await audit(context, 'order.ship', order.invoiceNumber);
    order = await recordChange(context, order, (current) => withShipment(current, request, now));
  }
  return { order, shipment: findShipment(order, request) + 1, repeat };
}
