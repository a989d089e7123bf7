import { shipOrder, shipResultData } from '../../../functions/admin/orders/ship';
import type { LineRequest } from '../../../functions/orders/refund-lines';
import { FULFILLMENT_WORDS } from '../../../functions/orders/shipments';
import { type AdminOptions, openAdmin } from '../context';
import { columns, print } from '../terminal';
import { shipmentRows } from './text';

export interface ShipOptions extends AdminOptions {
  carrier: string;
  tracking?: string;
  trackingUrl?: string;
  line?: LineRequest[];
  delivered?: boolean;
  correct?: number;
}

export async function runShip(id: string, options: ShipOptions): Promise<void> {
  const context = await openAdmin(options);
  const {
    carrier,
    tracking: trackingNumber,
    trackingUrl,
    line: lines,
    delivered,
    correct: corrects,
  } = options;
  const request = { carrier, trackingNumber, trackingUrl, lines, delivered, corrects };
  const result = await shipOrder(context, id, request);
  const data = shipResultData(result);
  print(options, data, [
    `Order ${data.invoiceNumber} is ${FULFILLMENT_WORDS[data.fulfillmentStatus]}.${data.repeat ? ' This shipment was already recorded.' : ''}`,
    ...columns(shipmentRows(context.merchant, result.order)),
  ]);
}
