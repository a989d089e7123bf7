import type { OfferDraft, ProductDraft } from '../../mapping/draft';
import { inherit, type MappedRow } from '../../mapping/row-mapper';
import { createRowStore } from '../../mapping/row-store';

const MEDIA = 'https://static.wixstatic.com/media/';

/** Wix lists several with semicolons, and its own pictures by file name. */
function firstImage(list = ''): string {
  const [image = ''] = list.split(';');
  return /^[\w-]+(?:~mv2\w*)?\.\w+$/.test(image) ? MEDIA + image : image;
}

/** The older layout gives a variant a surcharge, and the newer one a price. The discount is the product's. */
function toVariant(row: MappedRow, product: MappedRow): OfferDraft {
  const variant = inherit({ ...row, id: row.sku, name: '', price: row.price || undefined }, product);
  return { ...variant, discount: product.discount, imageUrl: firstImage(row.imageUrl) };
}

function toProduct(rows: MappedRow[]): ProductDraft[] {
  const [product, second] = rows.filter(({ rowType }) => rowType === 'product');
  if (!product) return rows.map(({ row }) => ({ row, skip: 'No Product row has its handle.' }));
  if (second) product.skip ??= `Row ${second.row} is another product with the same handle.`;
  const variants = rows.filter(({ rowType }) => rowType === 'variant').map((row) => toVariant(row, product));
  const isCounted = rows.some(
    (row) => row.rowType === 'variant' && (row.inStock ?? row.stockQuantity) !== undefined,
  );
  return [
    {
      ...product,
      categoryPath: product.categoryPath?.[0]?.split(';', 1),
      imageUrl: firstImage(product.imageUrl || rows.find(({ rowType }) => rowType === 'media')?.imageUrl),
      ...(variants.length > 0 && {
        variants,
        sharedStockQuantity: isCounted ? undefined : product.stockQuantity,
      }),
    },
  ];
}

/** Joins each Product row with the Variant and Media rows that have its handle. */
export async function* wixProducts(rows: AsyncIterable<MappedRow>): AsyncGenerator<ProductDraft> {
  const store = createRowStore<MappedRow>();
  try {
    for await (const row of rows) {
      if (row.id && ['product', 'variant', 'media'].includes(row.rowType ?? '')) store.add(row.id, row);
      else
        yield { row: row.row, skip: row.skip ?? 'It is not a Product, Variant or Media row with a handle.' };
    }
    for (const handle of store.keys()) yield* toProduct(store.get(handle));
  } finally {
    store.close();
  }
}
