import { formatMoney } from '../platform/money';
import type { Bill, BillLine } from '../pricing/bill';

export const lineText = ({ quantity, name, variantName }: BillLine): string =>
  `${quantity} × ${name}${variantName ? ` (${variantName})` : ''}`;

export function billText(bill: Bill): string {
  const {
    lines,
    discount,
    discountCode,
    shipping,
    shippingWaived,
    tax,
    taxIncluded,
    total,
    currency,
    fulfillment,
  } = bill;
  const money = (amount: number): string => formatMoney(amount, currency);
  return [
    ...lines.map((line) => `${lineText(line)}: ${money(line.lineTotal)}`),
    ...(discount ? [`Code ${discountCode}: ${money(discount)} off`] : []),
    `${fulfillment.label}: ${shipping === 0 ? 'free' : money(shipping)}${shippingWaived ? ` with code ${discountCode}` : ''}`,
    ...(tax > 0 ? [`Tax${taxIncluded ? ' (included)' : ''}: ${money(tax)}`] : []),
    `Total: ${money(total)} (amount ${total})`,
  ].join('\n');
}
