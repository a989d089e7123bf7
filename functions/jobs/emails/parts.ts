import type { Block, EmailContent } from '../../mail/content';
import { isTest, type Order } from '../../orders/order';
import { formatMoney } from '../../platform/money';
import type { BillLine } from '../../pricing/bill';

export const money = ({ bill }: Order, amount = bill.total): string => formatMoney(amount, bill.currency);

export function markedIfTest(order: Order, content: EmailContent): EmailContent {
  if (!isTest(order)) return content;
  const banner = 'This is a test order. No real money moved, and nothing is to be shipped.';
  return { ...content, subject: `[Test] ${content.subject}`, banner };
}

function lineLabel({ name, variantName }: BillLine, quantity: number): string {
  return `${quantity} × ${name}${variantName ? ` (${variantName})` : ''}`;
}

/** Some of the order's units, such as those in one parcel. */
export function unitsBlock({ bill }: Order, units: { index: number; quantity: number }[]): Block {
  const lines = units.flatMap(({ index, quantity }) => {
    const line = bill.lines[index];
    return line ? lineLabel(line, quantity) : [];
  });
  return { lines };
}

export function billBlock(order: Order): Block {
  const { lines, discount, discountCode, shipping, fulfillment, tax, taxIncluded } = order.bill;
  const rows = lines.map((line): [string, string] => [
    lineLabel(line, line.quantity),
    money(order, line.lineTotal),
  ]);
  if (discount) rows.push([`Discount (${discountCode})`, `−${money(order, discount)}`]);
  rows.push([fulfillment.label, shipping === 0 ? 'Free' : money(order, shipping)]);
  if (tax > 0 && !taxIncluded) rows.push(['Tax', money(order, tax)]);
  return {
    rows,
    total: [tax > 0 && taxIncluded ? `Total, with ${money(order, tax)} tax` : 'Total', money(order)],
  };
}
