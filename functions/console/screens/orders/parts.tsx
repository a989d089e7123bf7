import type { VNode } from 'preact';
import type { AdminContext } from '../../../admin/context';
import { type BuyerDetails, fullName } from '../../../buyers/details';
import type { Order } from '../../../orders/order';
import type { LineRequest } from '../../../orders/refund-lines';
import { formatMoney } from '../../../platform/money';
import { formatTime, parseCount } from '../../format';
import { Badge } from '../../parts/blocks';
import { Field } from '../../parts/form';
import { field } from '../../route';
import { itemsText, lineName, orderPath, statusesOf } from './words';

export function OrderBadges({ admin, order }: { admin: AdminContext; order: Order }): VNode {
  const isOldTest = order.payu.environment === 'sandbox' && admin.merchant.payu.environment !== 'sandbox';
  return (
    <span class="badges">
      {isOldTest && <Badge tone="bad">Test order: no real money</Badge>}
      {statusesOf(order, admin.clock.now()).map(([words, tone]) => (
        <Badge tone={tone}>{words}</Badge>
      ))}
    </span>
  );
}

export function OrderRows({ admin, orders }: { admin: AdminContext; orders: Order[] }): VNode {
  return (
    <ul class="rows">
      {orders.map((order) => (
        <li>
          <a class="row order" href={orderPath(order)}>
            <b class="clipped">{itemsText(order)}</b>
            <span class="end">{formatMoney(order.bill.total, order.bill.currency)}</span>
            <small>
              <span>{order.invoiceNumber}</span>{' '}
              <span>{formatTime(admin.merchant, order.paidAt ?? order.createdAt)}</span>
            </small>
            <OrderBadges admin={admin} order={order} />
          </a>
        </li>
      ))}
    </ul>
  );
}

export function addressLines(buyer: BuyerDetails): string[] {
  const { businessName, address } = buyer;
  const place = address && `${address.city}, ${address.state} ${address.postalCode}`;
  const country = /^in(dia)?$/i.test(address?.country ?? '') ? undefined : address?.country;
  return [fullName(buyer), businessName, address?.line1, address?.line2, place, country].flatMap(
    (line) => line || [],
  );
}

export function Lines({ lines }: { lines: string[] }): VNode {
  return (
    <address>
      {lines.map((line) => (
        <div dir="auto">{line}</div>
      ))}
    </address>
  );
}

interface QuantitiesProps {
  order: Order;
  /** What can be chosen. */
  lines: { index: number; quantity: number }[];
  valueOf: (name: string, most: number) => string | number;
}

/** A number for each line. `readQuantities` reads them back. */
export function Quantities({ order: { bill }, lines, valueOf }: QuantitiesProps): VNode {
  return (
    <div class="quantities">
      {lines.map(({ index, quantity }) => (
        <Field
          label={lineName(bill.lines[index])}
          hint={`of ${quantity}`}
          name={`line${index + 1}`}
          type="number"
          min={0}
          max={quantity}
          value={valueOf(`line${index + 1}`, quantity)}
        />
      ))}
    </div>
  );
}

export function readQuantities(fields: FormData | URLSearchParams): LineRequest[] {
  return [...fields.keys()].flatMap((name) => {
    const line = /^line([1-9]\d{0,2})$/.exec(name)?.[1];
    const quantity = line && parseCount(field(fields, name), 'Quantity');
    return quantity ? { line: Number(line), quantity } : [];
  });
}
