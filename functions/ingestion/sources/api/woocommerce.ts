import type { PlatformConfig } from '../../../merchants/config/api-source';
import { chunks } from '../../../platform/collections';
import { type PlainRecord } from '../../../platform/json';
import { cached } from '../../../stores/cache';
import type { ApiContext, Query } from '../../../stores/client';
import { WOO_ROOT, woocommerceClient } from '../../../stores/woocommerce-client';
import { wooProductDraft } from '../../formats/exports/woocommerce-json';
import type { ProductDraft } from '../../mapping/draft';
import { recordsOf, textOf } from '../../mapping/values';
import {
  allPages,
  checkNotCutShort,
  type CountedPage,
  nextPosition,
  pageNumber,
  type PagePosition,
  START,
} from './paging';
import { gather, NO_ROW, numbersOnly, type Platform, utcSeconds } from './platform';
import { categoryPaths, countOf, listAt, valueAt } from './replies';
import { taxRatesByClass, type WooSettings, wooTaxAndWeight } from './woocommerce-tax';

const MAX_PAGE_SIZE = 100;

export function woocommerce(
  config: PlatformConfig<'woocommerce'>,
  context: ApiContext,
): Platform<PagePosition> {
  const client = woocommerceClient(config, context);

  async function list(path: string, query: Query): Promise<CountedPage> {
    const { json, headers } = await client(WOO_ROOT + path, {
      query: { orderby: 'id', order: 'asc', ...query },
    });
    return { records: listAt(json), total: countOf(headers.get('x-wp-total'), 'X-WP-Total') };
  }

  const listAll = (path: string): Promise<PlainRecord[]> =>
    allPages(MAX_PAGE_SIZE, (page) => list(path, { page, per_page: MAX_PAGE_SIZE }));

  /** One group of the store's settings, by id. Some hosts block the route. */
  async function settingsIn(group: string): Promise<Map<unknown, string>> {
    const { json } = await client(`${WOO_ROOT}/settings/${group}`, { allow: [403, 404] });
    return new Map(recordsOf(json).map(({ id, value }) => [id, textOf(value)]));
  }

  async function readSettings(): Promise<WooSettings> {
    const [general, products] = await Promise.all([settingsIn('general'), settingsIn('products')]);
    const location = general.get('woocommerce_default_country') ?? '';
    const hasTaxes = general.get('woocommerce_calc_taxes') === 'yes';
    const included = hasTaxes ? (await settingsIn('tax')).get('woocommerce_prices_include_tax') : undefined;
    return {
      pricesIncludeTax: included ? included === 'yes' : undefined,
      weightUnit: products.get('woocommerce_weight_unit') ?? '',
      taxRates: hasTaxes ? taxRatesByClass(await listAll('/taxes'), location) : undefined,
    };
  }

  const shop = cached(context, 'shop', async () => {
    const [{ json }, categories, settings] = await Promise.all([
      client(`${WOO_ROOT}/data/currencies/current`),
      listAll('/products/categories'),
      readSettings(),
    ]);
    return {
      currency: textOf(valueAt(json, 'code')),
      pricesIncludeTax: settings.pricesIncludeTax,
      hasTaxRates: [...(settings.taxRates?.values() ?? [])].some((rate) => rate > 0),
      settings,
      categoryPath: categoryPaths(categories.map(({ id, parent, name }) => ({ id, parentId: parent, name }))),
    };
  });

  async function toDraft(product: PlainRecord): Promise<ProductDraft> {
    const hasVariations = product.type === 'variable' && product.status === 'publish';
    const variations = hasVariations ? await listAll(`/products/${Number(product.id)}/variations`) : [];
    variations.sort((a, b) => Number(a.menu_order) - Number(b.menu_order));
    const known = await shop.get();
    const draft = wooProductDraft(product, NO_ROW, variations, (record) =>
      wooTaxAndWeight(record, product, known.settings),
    );
    const categoryPath = known.categoryPath(recordsOf(product.categories).map(({ id }) => id));
    return categoryPath.length > 0 ? { ...draft, categoryPath } : draft;
  }

  return {
    shop,

    async page(position = START, since) {
      const { pageSize } = config;
      const changed = since !== undefined && { modified_after: utcSeconds(since), dates_are_gmt: 'true' };
      const query = { page: pageNumber(position, pageSize), per_page: pageSize, ...changed };
      const { records, total } = await list('/products', query);
      checkNotCutShort({ records, total }, position.offset);
      return { drafts: await gather(records, toDraft), next: nextPosition(position, pageSize, total) };
    },

    async products(ids) {
      const found = await gather(chunks(numbersOnly(ids), MAX_PAGE_SIZE), async (some) => {
        return (await list('/products', { include: some.join(), per_page: MAX_PAGE_SIZE })).records;
      });
      return gather(found, toDraft);
    },

    ownersOf: (variationIds) =>
      gather(numbersOnly(variationIds), async (id) => {
        const { json } = await client(`${WOO_ROOT}/products/${id}`, { allow: [404] });
        return numbersOnly([textOf(valueAt(json, 'parent_id'))]);
      }),
  };
}
