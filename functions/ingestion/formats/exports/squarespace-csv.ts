import { InputError } from '../../../platform/errors';
import type { ProductDraft } from '../../mapping/draft';
import type { MappedRow } from '../../mapping/row-mapper';
import { MAX_VARIANTS } from '../limits';

/** The first row is both the product and its first variant. */
function toProduct(first: MappedRow, others: MappedRow[]): ProductDraft {
  const [path = ''] = first.categoryPath?.[0]?.split(',') ?? [];
  return {
    ...first,
    sku: others.length > 0 ? undefined : first.sku,
    categoryPath: path.split('/'),
    variants: [first, ...others].map((row) => ({ ...row, id: row.sku, name: '', imageUrl: '' })),
  };
}

/** A row with no title, or with the id of the product above, is another variant of that product. */
export async function* squarespaceProducts(rows: AsyncIterable<MappedRow>): AsyncGenerator<ProductDraft> {
  let first: MappedRow | undefined;
  let others: MappedRow[] = [];
  for await (const row of rows) {
    const hasOwnId = Boolean(row.id) && row.id !== row.sku;
    if (first && (hasOwnId ? row.id === first.id : !row.name)) {
      if (others.push(row) >= MAX_VARIANTS)
        throw new InputError(
          `The product in row ${first.row} is over the limit of ${MAX_VARIANTS} variants.`,
        );
      continue;
    }
    if (first) yield toProduct(first, others);
    // An export made for importing has no ids.
    [first, others] = [{ ...row, id: row.id || row.name }, []];
  }
  if (first) yield toProduct(first, others);
}
