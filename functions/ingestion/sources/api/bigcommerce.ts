import type { PlatformConfig } from '../../../merchants/config/api-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { chunks } from '../../../platform/collections';
import { InputError } from '../../../platform/errors';
import { type PlainRecord } from '../../../platform/json';
import { cached } from '../../../stores/cache';
import { type ApiContext, createClient, type Query, type Reply } from '../../../stores/client';
import { type OfferDraft, type ProductDraft, quoted } from '../../mapping/draft';
import { exactPriceOf, listOf, quantityOf, recordsOf, textOf } from '../../mapping/values';
import { allPages, checkNotCutShort, type CountedPage } from './paging';
import { gather, NO_ROW, numbersOnly, type Platform, utcSeconds } from './platform';
import { booleanAt, categoryPaths, countOf, listAt, valueAt } from './replies';
import { gramsOf, taxByClass, type TaxOfClass } from './tax-and-weight';

const MAX_PAGE_SIZE = 250;
const DEFAULT_TAX_CLASS = '0';
/** The longest page that BigCommerce gives when modifiers are included. */
const IDS_PER_REQUEST = 10;

interface Shop {
  currency: string;
  pricesIncludeTax?: boolean;
  weightUnit: string;
  categoryPath(ids: unknown[]): string[];
  brands: Map<string, string>;
}

function throttleMs({ status, headers }: Reply): number | undefined {
  return (status === 429 && Number(headers.get('x-rate-limit-time-reset-ms'))) || undefined;
}

function sharedStockOf({ inventory_tracking, inventory_level }: PlainRecord): number | undefined {
  return inventory_tracking === 'product' ? quantityOf(inventory_level) : undefined;
}

function productProblem(product: PlainRecord): string | undefined {
  if (product.is_visible === false || product.availability === 'disabled')
    return 'It is hidden or cannot be bought.';
  const modifier = recordsOf(product.modifiers).find(({ required }) => required);
  if (modifier)
    return `It has a required modifier, ${quoted(textOf(modifier.display_name))}, which checkout cannot ask for.`;
  const hasLimit = Number(product.order_quantity_minimum) > 1 || Number(product.order_quantity_maximum) > 0;
  return hasLimit ? 'It has a minimum or maximum purchase quantity, which checkout cannot apply.' : undefined;
}

/** `calculated_price` already holds any sale price and price rule. */
function readVariant(variant: PlainRecord, product: PlainRecord, { weightUnit }: Shop): OfferDraft {
  const isSoldOut = variant.purchasing_disabled || (sharedStockOf(product) ?? 1) <= 0;
  const options = recordsOf(variant.option_values).map(
    ({ option_display_name, label }) => [textOf(option_display_name), textOf(label)] as const,
  );
  return {
    row: NO_ROW,
    id: textOf(variant.id),
    sku: textOf(variant.sku),
    price: exactPriceOf(variant.calculated_price ?? variant.price ?? product.calculated_price),
    inStock: isSoldOut ? false : undefined,
    stockQuantity: product.inventory_tracking === 'variant' ? quantityOf(variant.inventory_level) : undefined,
    weightGrams: gramsOf(variant.calculated_weight ?? variant.weight ?? product.weight, weightUnit),
    imageUrl: textOf(variant.image_url),
    options: Object.fromEntries(options),
  };
}

function toDraft(product: PlainRecord, shop: Shop, taxOf: TaxOfClass): ProductDraft {
  const { categoryPath, brands } = shop;
  const images = recordsOf(product.images);
  const { taxRatePercent, skip } = taxOf(product.tax_class_id);
  return {
    row: NO_ROW,
    skip: productProblem(product) ?? skip,
    taxRatePercent,
    id: textOf(product.id),
    sku: textOf(product.sku),
    name: textOf(product.name),
    description: textOf(product.description),
    categoryPath: categoryPath(listOf(product.categories)),
    imageUrl: textOf((images.find((image) => image.is_thumbnail) ?? images[0])?.url_standard),
    metadata: { brand: brands.get(textOf(product.brand_id)) ?? '', tags: textOf(product.search_keywords) },
    // A product with no options still has one variant.
    variants: listAt(product, 'variants').map((variant) => readVariant(variant, product, shop)),
    sharedStockQuantity: sharedStockOf(product),
  };
}

export function bigcommerce(config: PlatformConfig<'bigcommerce'>, context: ApiContext): Platform<string> {
  const auth = { sign: () => ({ 'x-auth-token': requireSecret(context.secrets, 'accessToken') }) };
  const client = createClient(context, { url: config.url, auth, throttleMs });
  const get = async (path: string, query?: Query): Promise<unknown> =>
    (await client(`/stores/${config.storeHash}${path}`, { query })).json;

  async function list(path: string, query: Query): Promise<CountedPage> {
    const json = await get(path, query);
    const total = countOf(valueAt(json, 'meta.pagination.total'), 'meta.pagination');
    return { records: listAt(json, 'data'), total };
  }

  const listProducts = (query: Query): Promise<CountedPage> =>
    list('/v3/catalog/products', {
      include: 'variants,images,modifiers',
      sort: 'id',
      direction: 'asc',
      ...query,
    });

  const listAll = (path: string): Promise<PlainRecord[]> =>
    allPages(MAX_PAGE_SIZE, (page) => list(path, { page, limit: MAX_PAGE_SIZE }));

  /** A price list can replace the price that a guest pays. A plan that has none answers 403 or 404. */
  async function refusePriceLists(): Promise<void> {
    const path = `/stores/${config.storeHash}/v3/pricelists/assignments`;
    const { json } = await client(path, { query: { limit: 1 }, allow: [403, 404] });
    if (recordsOf(valueAt(json, 'data')).length > 0)
      throw new InputError(
        'The store has assigned a price list, and price lists are not read. If none applies to guests, set "priceLists" to false in the source. Otherwise use a feed.',
      );
  }

  const shop = cached(context, 'shop', async (): Promise<Shop> => {
    const [store, categories, brands] = await Promise.all([
      get('/v2/store'),
      listAll('/v3/catalog/trees/categories'),
      listAll('/v3/catalog/brands'),
      config.priceLists === false ? undefined : refusePriceLists(),
    ]);
    return {
      currency: textOf(valueAt(store, 'currency')),
      pricesIncludeTax: booleanAt(store, 'is_price_entered_with_tax'),
      weightUnit: textOf(valueAt(store, 'weight_units')),
      categoryPath: categoryPaths(
        categories.map(({ category_id, parent_id, name }) => ({
          id: category_id,
          parentId: parent_id,
          name,
        })),
      ),
      brands: new Map(brands.map(({ id, name }) => [textOf(id), textOf(name)])),
    };
  });

  async function toDrafts(products: PlainRecord[]): Promise<ProductDraft[]> {
    const known = await shop.get();
    const taxOf = taxByClass(config.taxClasses ?? {}, DEFAULT_TAX_CLASS, context.merchant);
    return products.map((product) => toDraft(product, known, taxOf));
  }

  return {
    shop,

    // Each page starts after the last id, so a deletion during the read moves nothing.
    async page(lastId, since) {
      const changed = since !== undefined && { 'date_modified:min': `${utcSeconds(since)}Z` };
      const { records, total } = await listProducts({
        limit: Math.min(config.pageSize, IDS_PER_REQUEST),
        'id:greater': lastId,
        ...changed,
      });
      checkNotCutShort({ records, total }, 0);
      const last = records.length < total ? records.at(-1) : undefined;
      return { drafts: await toDrafts(records), next: last && textOf(last.id) };
    },

    products: (ids) =>
      gather(chunks(numbersOnly(ids), IDS_PER_REQUEST), async (some) =>
        toDrafts((await listProducts({ limit: IDS_PER_REQUEST, 'id:in': some.join() })).records),
      ),
  };
}
