import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';

export function billText({ lines, shipping, tax, taxIncluded, total, currency, fulfillment }: Bill): string {
  const money = (amount: number): string => formatMoney(amount, currency);
  return [
    ...lines.map(
      ({ quantity, name, variantName, lineTotal }) =>
        `${quantity} × ${name}${variantName ? ` (${variantName})` : ''}: ${money(lineTotal)}`,
    ),
    `${fulfillment.label}: ${shipping === 0 ? 'free' : money(shipping)}`,
    ...(tax > 0 ? [`Tax${taxIncluded ? ' (included)' : ''}: ${money(tax)}`] : []),
    `Total: ${money(total)} (amount ${total})`,
  ].join('\n');
}
