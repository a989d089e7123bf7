import { isRecord, type PlainRecord } from '../../../platform/json';
import type { OfferDraft, ProductDraft } from '../../mapping/draft';
import { categoryPathOf, exactPriceOf, listOf, quantityOf, recordsOf, textOf } from '../../mapping/values';

export function isShopifyProduct(record: PlainRecord): boolean {
  return (
    Array.isArray(record.variants) &&
    ('body_html' in record || ('handle' in record && 'published_at' in record))
  );
}

function readVariant(variant: PlainRecord, product: PlainRecord, row: number): OfferDraft {
  const optionNames = listOf(product.options).map(textOf);
  const options = [1, 2, 3]
    .map(
      (number) =>
        [optionNames[number - 1] || `Option ${number}`, textOf(variant[`option${number}`])] as const,
    )
    .filter(([, value]) => value !== '' && value !== 'Default Title');
  const isCounted = Boolean(variant.inventory_management) && variant.inventory_policy !== 'continue';
  const imageId = textOf(variant.image_id);
  const image = imageId
    ? recordsOf(product.images).find(({ id }) => textOf(id) === imageId)
    : variant.featured_image;
  return {
    row,
    id: textOf(variant.id),
    name: textOf(variant.title).replace(/^Default Title$/, ''),
    sku: textOf(variant.sku),
    price: exactPriceOf(variant.price),
    currency: textOf(variant.price_currency),
    inStock: typeof variant.available === 'boolean' ? variant.available : undefined,
    stockQuantity: isCounted ? quantityOf(variant.inventory_quantity) : undefined,
    imageUrl: textOf(recordsOf(image)[0]?.src),
    options: Object.fromEntries(options),
  };
}

/** Reads one product of a storefront's `/products.json`, the REST Admin API or a product webhook. */
export function shopifyProductDraft(product: PlainRecord, row: number): ProductDraft {
  const isPublished =
    product.published_at !== null && (textOf(product.status).toLowerCase() || 'active') === 'active';
  // A theme's product object looks the same, but holds its prices multiplied by 100.
  const themeProblem =
    'price_min' in product ? "It is a theme's product object. Use the shop's /products.json." : undefined;
  return {
    row,
    skip: isPublished ? themeProblem : 'It is not published.',
    id: textOf(product.id) || textOf(product.handle),
    name: textOf(product.title),
    description: textOf(product.body_html),
    categoryPath: categoryPathOf(textOf(product.product_type)),
    imageUrl: textOf(recordsOf(product.image ?? product.images)[0]?.src),
    metadata: { brand: textOf(product.vendor), tags: listOf(product.tags).map(textOf).join(', ') },
    variants: recordsOf(product.variants).map((variant) => readVariant(variant, product, row)),
  };
}

export async function* shopifyDrafts(records: AsyncIterable<unknown>): AsyncGenerator<ProductDraft> {
  let row = 0;
  for await (const record of records) yield shopifyProductDraft(isRecord(record) ? record : {}, ++row);
}
