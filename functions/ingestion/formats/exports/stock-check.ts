import { quoted } from '../../mapping/draft';
import { quantityOf, statusOf, textOf, unlessNothing } from '../../mapping/values';
import type { Table, TableRow } from '../table';

/** A store's export has only counts under its stock. A word typed there must not pass for untracked stock. */
export function withStockCheck(table: Table): Table {
  const { stockQuantity = [], inStock = [] } = table.places;
  async function* checked(rows: AsyncIterable<TableRow>): AsyncGenerator<TableRow> {
    for await (const row of rows) {
      const textAt = (at: number): string => unlessNothing(textOf(row.cells[at]));
      // WooCommerce writes "parent" for a count that variations share.
      const unknown =
        stockQuantity
          .map(textAt)
          .find((text) => text && text !== 'parent' && quantityOf(text) === undefined) ??
        inStock.map(textAt).find((text) => text && !statusOf(text));
      if (unknown) row.problem ??= `The stock ${quoted(unknown)} is not understood. Write it as a number.`;
      yield row;
    }
  }
  return { ...table, read: (rows) => table.read(checked(rows)) };
}
