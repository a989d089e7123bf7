// A bill in UCP's shape: line items, totals, delivery options and discounts.
import { sum } from '../platform/collections';
import { formatMoney } from '../platform/money';
import type { Bill } from '../pricing/bill';
import { itemIdOf } from './item-id';
import type { Line, Quote } from './quote';

const total = (type: string, display_text: string, amount: number): object => ({
  type,
  display_text,
  amount,
});
const deduction = (type: string, text: string, amount = 0): object[] =>
  amount > 0 ? [total(type, text, -amount)] : [];

/** A cart has one line for each item, so the item's id serves as the line's. */
export function lineItemOf(line: Line): object {
  const { name, variantName, unitPrice, quantity, lineTotal, discount = 0 } = line;
  const id = itemIdOf(line);
  return {
    id,
    item: { id, title: variantName ? `${name} (${variantName})` : name, price: unitPrice },
    quantity,
    totals: [
      total('subtotal', 'Subtotal', lineTotal),
      ...deduction('items_discount', 'Discount', discount),
      total('total', 'Total', lineTotal - discount),
    ],
  };
}

/** The entries must add up to the total, so tax that is already in the prices gets none. */
export function totalsOf({ lines, bill }: Quote): object[] {
  const subtotal = total('subtotal', 'Subtotal', sum(lines.map(({ lineTotal }) => lineTotal)));
  if (!bill) return [subtotal, { ...subtotal, type: 'total', display_text: 'Total before delivery' }];
  const { discount, shipping, shippingWaived = 0, tax, taxIncluded, currency } = bill;
  return [
    subtotal,
    ...deduction('items_discount', 'Discount', discount),
    total('fulfillment', bill.fulfillment.label, shipping + shippingWaived),
    ...deduction('discount', 'Free delivery', shippingWaived),
    ...(taxIncluded ? [] : [total('tax', 'Tax', tax)]),
    total(
      'total',
      taxIncluded && tax > 0 ? `Total, including ${formatMoney(tax, currency)} tax` : 'Total',
      bill.total,
    ),
  ];
}

export function shippingMethodOf({ lines, bill, offers }: Quote): object {
  const line_item_ids = lines.map(itemIdOf);
  const options = offers.map(({ id, label, fee, deliveryDays: days }) => ({
    id,
    title: label,
    description: days && {
      plain: `Arrives in ${[...new Set([days.min, days.max])].join(' to ')} ${days.max === 1 ? 'day' : 'days'}`,
    },
    totals: [total('total', label, fee)],
  }));
  const group = bill && { id: 'parcel', line_item_ids, options, selected_option_id: bill.fulfillment.id };
  return { id: 'shipping', type: 'shipping', line_item_ids, groups: group ? [group] : [] };
}

export function appliedDiscounts({ discountCode: code, lines, shippingWaived }: Bill): object[] {
  if (code === undefined) return [];
  const allocations = [
    ...lines.map(({ discount = 0 }, index) => ({ path: `$.line_items[${index}]`, amount: discount })),
    { path: '$.totals.shipping', amount: shippingWaived ?? 0 },
  ].filter(({ amount }) => amount > 0);
  return [{ code, title: `Code ${code}`, amount: sum(allocations.map(({ amount }) => amount)), allocations }];
}
