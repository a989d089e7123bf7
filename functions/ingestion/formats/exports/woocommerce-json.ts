import type { TaxAndWeight } from '../../../catalog/product';
import { isRecord, type PlainRecord } from '../../../platform/json';
import { quoted, type OfferDraft, type ProductDraft } from '../../mapping/draft';
import { createRowStore } from '../../mapping/row-store';
import { exactPriceOf, listOf, quantityOf, recordsOf, textOf } from '../../mapping/values';
import { wooVariants } from './woocommerce-variations';

export function wooTypeProblem(type: string): string | undefined {
  return ['simple', 'variable', 'variation'].includes(type)
    ? undefined
    : `Products of type ${quoted(type)} are not sold.`;
}

export function isWooProduct(record: PlainRecord): boolean {
  return (
    'regular_price' in record &&
    ['permalink', 'catalog_visibility', 'date_on_sale_to'].some((key) => key in record)
  );
}

function saleTime(record: PlainRecord, key: string): string {
  const utc = textOf(record[`${key}_gmt`]);
  return utc ? `${utc.replace(/Z$/, '')}Z` : textOf(record[key]);
}

function readOffer(record: PlainRecord, row: number): OfferDraft {
  const [current, regular, sale] = [record.price, record.regular_price, record.sale_price].map(exactPriceOf);
  const [saleStartsAt, saleEndsAt] = [
    saleTime(record, 'date_on_sale_from'),
    saleTime(record, 'date_on_sale_to'),
  ];
  // A pricing plug-in may set a current price that is neither of the stored ones.
  const isOverridden = current !== '' && current !== regular && (current !== sale || regular === '');
  const hasSale = !isOverridden && (record.on_sale !== false || Boolean(saleStartsAt || saleEndsAt));
  const status = textOf(record.stock_status);
  const isCounted =
    Boolean(record.manage_stock) && record.backorders_allowed !== true && status !== 'onbackorder';
  const isPublished = (textOf(record.status) || 'publish') === 'publish';
  const stockQuantity = isCounted ? quantityOf(record.stock_quantity) : undefined;
  const isListedInStock = status ? status !== 'outofstock' : record.in_stock !== false;
  return {
    row,
    skip: isPublished ? undefined : 'It is not published.',
    id: textOf(record.id),
    sku: textOf(record.sku),
    price: isOverridden ? current : regular,
    ...(hasSale && { salePrice: sale, saleStartsAt, saleEndsAt }),
    inStock: isListedInStock && (stockQuantity ?? 1) > 0,
    stockQuantity,
    imageUrl: textOf(recordsOf(record.images ?? record.image)[0]?.src),
  };
}

/**
 * Reads one product of `/wp-json/wc/v3/products`. A variable product lists only the ids of its variations, so
 * pass the records of `/products/{id}/variations` too, unless they have been put in place of the ids.
 */
export function wooProductDraft(
  product: PlainRecord,
  row: number,
  variations = recordsOf(product.variations),
  taxAndWeightOf: (record: PlainRecord) => TaxAndWeight = () => ({}),
): ProductDraft {
  const offer = readOffer(product, row);
  const type = textOf(product.type) || 'simple';
  const choices = new Map(
    recordsOf(product.attributes)
      .filter(({ variation }) => variation === true)
      .map(({ name, options }) => [textOf(name), listOf(options).map(textOf)]),
  );
  const variants = (type === 'variable' ? variations : []).map((variation) => ({
    ...readOffer(variation, row),
    ...taxAndWeightOf(variation),
    // A variation leaves out the attributes for which it takes any value.
    options: Object.fromEntries([
      ...[...choices.keys()].map((name) => [name, ''] as const),
      ...recordsOf(variation.attributes).map(({ name, option }) => [textOf(name), textOf(option)] as const),
    ]),
    sharesParentStock: variation.manage_stock === 'parent',
  }));
  const lacksVariations = type === 'variable' && variants.length === 0;
  const names = (list: unknown): string[] => recordsOf(list).map(textOf);
  return {
    ...offer,
    ...taxAndWeightOf(product),
    skip:
      offer.skip ??
      wooTypeProblem(type) ??
      (type === 'variation' ? 'It is a variation without its parent product.' : undefined) ??
      (lacksVariations
        ? 'It is a variable product, and its variations and their prices are not given.'
        : undefined),
    name: textOf(product.name),
    description: textOf(product.description) || textOf(product.short_description),
    categoryPath: names(product.categories).slice(0, 1),
    metadata: {
      brand: names(product.brands).join(', '),
      tags: [...names(product.categories).slice(1), ...names(product.tags)].join(', '),
      url: textOf(product.permalink),
    },
    ...wooVariants(offer, choices, variants),
  };
}

/** A file may list variations as records of their own, before or after their parent. */
export async function* wooDrafts(records: AsyncIterable<unknown>): AsyncGenerator<ProductDraft> {
  const store = createRowStore<{ row: number; record: PlainRecord }>();
  try {
    let row = 0;
    for await (const record of records) {
      row++;
      if (!isRecord(record)) continue;
      const parentId = textOf(record.parent_id).replace(/^0$/, '');
      if (record.type === 'variable') store.add(textOf(record.id), { row, record });
      else if (parentId && (record.type ?? 'variation') === 'variation')
        store.add(parentId, { row, record: { ...record, type: 'variation' } });
      else yield wooProductDraft(record, row);
    }
    for (const id of store.keys()) {
      const family = store.get(id);
      const parents = family.filter(({ record }) => record.type === 'variable');
      const variations = family.flatMap(({ record }) => (record.type === 'variation' ? [record] : []));
      for (const { row, record } of parents.length > 0 ? parents : family)
        yield wooProductDraft(record, row, variations.length > 0 ? variations : undefined);
    }
  } finally {
    store.close();
  }
}
