import type { VNode } from 'preact';
import type { Merchant } from '../merchants/merchant';
import type { Order } from '../orders/order';
import { FULFILLMENT_WORDS, fulfillmentStatus, shipmentData } from '../orders/shipments';
import { dotted } from './bill';
import { localTime } from './local-time';

export function Shipments({ merchant, order }: { merchant: Merchant; order: Order }): VNode {
  function itemText({ line, quantity }: { line: number; quantity: number }): string {
    const { name, variantName } = order.bill.lines[line - 1] ?? {};
    return `${quantity} × ${dotted(name, variantName)}`;
  }
  return (
    <section>
      <h2>Delivery: {FULFILLMENT_WORDS[fulfillmentStatus(order)]}</h2>
      {shipmentData(order).map(({ carrier, trackingNumber, trackingUrl, lines, shippedAt, deliveredAt }) => (
        <div class="shipment">
          <p>
            <bdi>{dotted(carrier, trackingNumber)}</bdi>
          </p>
          {lines.map((line) => (
            <small dir="auto">{itemText(line)}</small>
          ))}
          <small>
            {deliveredAt ? 'Delivered' : 'Shipped'} on {localTime(deliveredAt ?? shippedAt, merchant)}
          </small>
          {trackingUrl && <a href={trackingUrl}>Track with {carrier}</a>}
        </div>
      ))}
    </section>
  );
}
