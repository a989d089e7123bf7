import type { HeldProduct } from '../../../functions/ingestion/sync/held-products';
import { counted } from '../../../functions/platform/counted';
import { formatMoney } from '../../../functions/platform/money';
import { columns, printable } from '../terminal';

export function priceJumpTable(products: HeldProduct[]): string[] {
  const rows = products.flatMap(({ id, name, currency, jumps }) =>
    jumps.map(({ variantName, oldPrice, newPrice }) => [
      printable(id),
      printable(variantName ? `${name} (${variantName})` : name, 50),
      formatMoney(oldPrice, currency),
      formatMoney(newPrice, currency),
    ]),
  );
  return rows.length > 0 ? columns([['ID', 'PRODUCT', 'OLD PRICE', 'NEW PRICE'], ...rows]) : [];
}

export function heldLines(held: HeldProduct[] = [], count = held.length): string[] {
  if (count === 0) return [];
  return [
    '',
    `${counted(count, 'product')} off sale for a price jump:`,
    ...priceJumpTable(held),
    ...(count > held.length ? ['… and more (`chatshop catalog status` lists them all)'] : []),
    'Correct the source, or run `chatshop catalog confirm` with their ids or --all.',
  ];
}
