import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';
import { html, type Markup } from './html';

function row(label: string, amount: string, detail?: string): Markup {
  return html`<tr>
    <th scope="row"><bdi>${label}</bdi>${detail && html`<small>${detail}</small>`}</th>
    <td>${amount}</td>
  </tr>`;
}

function deliveryTime({ deliveryDays }: Bill['fulfillment']): string | undefined {
  if (!deliveryDays) return undefined;
  const { min, max } = deliveryDays;
  if (max === 0) return 'Same day';
  return min === max ? `${max} ${max === 1 ? 'day' : 'days'}` : `${min} to ${max} days`;
}

export function billTable(bill: Bill): Markup {
  const {
    lines,
    subtotal,
    discount,
    discountCode,
    shipping,
    shippingWaived,
    tax,
    taxIncluded,
    total,
    fulfillment,
  } = bill;
  const money = (amount: number): string => formatMoney(amount, bill.currency);
  const lineRows = lines.map(({ name, variantName, quantity, unitPrice, lineTotal }) =>
    row(
      name,
      money(lineTotal),
      [variantName, `${quantity} × ${money(unitPrice)}`].filter(Boolean).join(' · '),
    ),
  );
  const chargeRows = [
    row('Subtotal', money(subtotal)),
    ...(discount ? [row('Discount', `−${money(discount)}`, discountCode)] : []),
    row(
      fulfillment.label,
      shipping === 0 ? 'Free' : money(shipping),
      [deliveryTime(fulfillment), shippingWaived && discountCode].filter(Boolean).join(' · '),
    ),
    ...(tax > 0 && !taxIncluded ? [row('Tax', money(tax))] : []),
  ];
  return html`<table aria-label="Items and charges">
    <tbody>
      ${lineRows}
    </tbody>
    <tbody>
      ${chargeRows}
    </tbody>
    <tfoot>
      ${row('Total', money(total), tax > 0 && taxIncluded ? `Includes ${money(tax)} tax` : undefined)}
    </tfoot>
  </table>`;
}
