import type { VNode } from 'preact';
import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';

export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');

function row(label: string, amount: string, detail?: string | false): VNode {
  return (
    <tr>
      <th scope="row">
        <bdi>{label}</bdi>
        {detail && <small>{detail}</small>}
      </th>{' '}
      <td>{amount}</td>
    </tr>
  );
}

export function deliveryTime({ deliveryDays }: Bill['fulfillment']): string | undefined {
  if (!deliveryDays) return undefined;
  const { min, max } = deliveryDays;
  if (max === 0) return 'Same day';
  return min === max ? `${max} ${max === 1 ? 'day' : 'days'}` : `${min} to ${max} days`;
}

export function BillTable({ bill }: { bill: Bill }): VNode {
  const { discount = 0, discountCode, shipping, shippingWaived = 0, tax, taxIncluded, fulfillment } = bill;
  const money = (amount: number): string => formatMoney(amount, bill.currency);
  return (
    <table aria-label="Items and charges">
      <tbody>
        {bill.lines.map(({ name, variantName, quantity, unitPrice, lineTotal }) =>
          row(name, money(lineTotal), dotted(variantName, `${quantity} × ${money(unitPrice)}`)),
        )}
      </tbody>
      <tbody>
        {row('Subtotal', money(bill.subtotal))}
        {discount > 0 && row('Discount', `−${money(discount)}`, discountCode)}
        {row(
          fulfillment.label,
          shipping === 0 ? 'Free' : money(shipping),
          dotted(deliveryTime(fulfillment), shippingWaived > 0 && discountCode),
        )}
        {tax > 0 && !taxIncluded && row('Tax', money(tax))}
      </tbody>
      <tfoot>{row('Total', money(bill.total), tax > 0 && taxIncluded && `Includes ${money(tax)} tax`)}</tfoot>
    </table>
  );
}
