import { shopTime } from '../../../functions/admin/orders/select';
import type { Merchant } from '../../../functions/merchants/merchant';
import type { Order } from '../../../functions/orders/order';
import { shipmentData } from '../../../functions/orders/shipments';

/** A packer would read "delivered" as the parcel. */
export const handOffWord = (state: string): string => (state === 'delivered' ? 'accepted' : state);

export function shipmentRows(merchant: Merchant, order: Order): string[][] {
  return shipmentData(order).map((shipment, index) => [
    `${index + 1}. ${shopTime(merchant, Date.parse(shipment.shippedAt))}`,
    `${shipment.carrier} ${shipment.trackingNumber ?? ''}`,
    shipment.lines.map(({ line, quantity }) => `${quantity} of line ${line}`).join(', '),
    shipment.deliveredAt ? 'delivered' : '',
    shipment.trackingUrl ?? '',
  ]);
}
