import * as z from 'zod';
import { recordChange } from '../../orders/deps';
import type { Order } from '../../orders/order';
import { findShipment, shipmentRequestSchema, shippingChanges, withShipment } from '../../orders/ship';
import {
  FULFILLMENT_STATUSES,
  fulfillmentStatus,
  shipmentData,
  shipmentDataSchema,
} from '../../orders/shipments';
import { ConflictError, InputError } from '../../platform/errors';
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

export const shipResultSchema = z.object({
  invoiceNumber: z.string(),
  fulfillmentStatus: z.enum(FULFILLMENT_STATUSES),
  shipments: z.array(shipmentDataSchema),
  shipment: z.int().describe('Which of them, counted from 1.'),
  repeat: z.boolean().describe('It was already recorded, so nothing changed.'),
});

export const shipResultData = ({
  order,
  shipment,
  repeat,
}: ShipResult): z.output<typeof shipResultSchema> => ({
  invoiceNumber: order.invoiceNumber,
  fulfillmentStatus: fulfillmentStatus(order),
  shipments: shipmentData(order),
  shipment,
  repeat,
});

/** Takes a `ShipmentRequest`, unchecked. `changesSeen` is the order's `shippingChanges` as a person was shown it. */
export async function shipOrder(
  context: AdminContext,
  id: string,
  input: unknown,
  changesSeen?: number,
): Promise<ShipResult> {
  const { data: request, error } = shipmentRequestSchema.safeParse(input);
  if (error) throw new InputError(`The shipment is not valid.\n${z.prettifyError(error)}`, { cause: error });
  const now = context.clock.now();
  let order = await requireOrder(context, id);
  const change = (current: Order): Order | undefined => {
    const isStale = changesSeen !== undefined && changesSeen !== shippingChanges(current);
    // Only a repeat of what is recorded can be trusted from an old page.
    if (isStale && (findShipment(current, request) < 0 || withShipment(current, request, now)))
      throw new ConflictError(
        'Somebody else has shipped this order or changed its tracking meanwhile, so nothing was saved.',
      );
    return withShipment(current, request, now);
  };
  const repeat = change(order) === undefined;
  if (!repeat) {
    await audit(context, 'order.ship', order.invoiceNumber);
    order = await recordChange(context, order, change);
  }
  return { order, shipment: findShipment(order, request) + 1, repeat };
}
