import type { PlatformConfig } from '../../../../merchants/config/api-source';
import { chunks } from '../../../../platform/collections';
import { InputError } from '../../../../platform/errors';
import { type PlainRecord } from '../../../../platform/json';
import { cached } from '../../../../stores/cache';
import { type ApiContext, createClient, type Query } from '../../../../stores/client';
import { magentoAuth } from '../../../../stores/magento-auth';
import { type OfferDraft, type ProductDraft, quoted } from '../../../mapping/draft';
import { listOf, recordsOf, textOf } from '../../../mapping/values';
import {
  checkNotCutShort,
  type CountedPage,
  nextPosition,
  pageNumber,
  type PagePosition,
  START,
} from '../paging';
import { gather, NO_ROW, type Platform, utcSeconds } from '../platform';
import { type Category, categoryPaths, countOf, listAt, valueAt } from '../replies';
import { taxByClass } from '../tax-and-weight';
import { CHILD_ONLY, describe, extension, optionsOf, productProblem, readOffer, type Shop } from './draft';
import { priceRuleReader } from './price-rules';

const NO_TAX_CLASS = '0';
const TAXABLE_GOODS = '2';
const IDS_PER_REQUEST = 100;
/** Keeps filter numbers to one digit, so that they sort alike in every reading of a signature. */
const SKUS_PER_REQUEST = 9;

type Filter = [field: string, condition: string, value: string | number];

/** Every group must hold, by any one of its filters. */
function searchCriteria(groups: Filter[][], pageSize: number, currentPage = 1): Query {
  const query: Query = { 'searchCriteria[pageSize]': pageSize, 'searchCriteria[currentPage]': currentPage };
  for (const [group, filters] of groups.entries()) {
    for (const [at, [field, condition_type, value]] of filters.entries()) {
      for (const [name, text] of Object.entries({ field, condition_type, value }))
        query[`searchCriteria[filter_groups][${group}][filters][${at}][${name}]`] = text;
    }
  }
  return query;
}

/** Everything below this node of the category tree. */
function descendants(parent: unknown): Category[] {
  return recordsOf(valueAt(parent, 'children_data')).flatMap((child) => [
    { id: child.id, parentId: child.parent_id, name: child.name },
    ...descendants(child),
  ]);
}

export function magento(config: PlatformConfig<'magento'>, context: ApiContext): Platform<PagePosition> {
  const { storeView, pageSize } = config;
  const url = `${config.url.replace(/\/+$/, '')}/rest/${storeView}/V1`;
  const client = createClient(context, { url, auth: magentoAuth(config, url, context) });
  const withPriceRules = priceRuleReader(config, context);
  const taxOf = taxByClass({ [NO_TAX_CLASS]: 0, ...config.taxClasses }, TAXABLE_GOODS, context.merchant);

  async function search(path: string, query: Query): Promise<CountedPage> {
    const { json } = await client(path, { query });
    return { records: listAt(json, 'items'), total: countOf(valueAt(json, 'total_count'), 'total_count') };
  }

  const withIds = (path: string, field: string, ids: unknown[]): Promise<PlainRecord[]> =>
    gather(chunks(ids.map(textOf), IDS_PER_REQUEST), async (some) => {
      return (await search(path, searchCriteria([[[field, 'in', some.join()]]], some.length))).records;
    });

  const shop = cached(context, 'shop', async (): Promise<Shop> => {
    const [configs, tree] = await Promise.all([client('/store/storeConfigs'), client('/categories')]);
    const store = listAt(configs.json).find(({ code }) => code === storeView);
    if (!store) throw new InputError(`Magento has no store view with the code ${quoted(storeView)}.`);
    return {
      currency: textOf(store.base_currency_code),
      websiteId: textOf(store.website_id),
      mediaUrl: textOf(store.secure_base_media_url),
      weightUnit: textOf(store.weight_unit),
      categoryPath: categoryPaths(descendants(tree.json)),
    };
  });

  /** The product list has no stock, so this is one request for each SKU. */
  async function offerOf(item: PlainRecord): Promise<OfferDraft> {
    const sku = textOf(item.sku);
    const inPath = encodeURIComponent(sku);
    // Magento 2.4.6 gets the OAuth signature wrong for such a path, though the product list accepted the same keys.
    const mayFailSignature = config.auth === 'integration' && inPath !== sku;
    const { status, json } = await client(`/stockStatuses/${inPath}`, {
      allow: mayFailSignature ? [401, 404] : [404],
    });
    const offer = readOffer(item, json, await shop.get(), taxOf);
    if (status === 401)
      offer.skip =
        'Magento refuses signed requests for a SKU with such characters. Set "auth" to "bearer", or change the SKU.';
    if (status === 404 && sku.includes('/'))
      offer.skip =
        'The web server refuses a SKU with a slash. Set AllowEncodedSlashes NoDecode in Apache, or change the SKU.';
    return offer;
  }

  function attributesOf(parent: PlainRecord): Promise<PlainRecord[]> {
    const ids = recordsOf(extension(parent, 'configurable_product_options')).map(
      (option) => option.attribute_id,
    );
    const load = (): Promise<PlainRecord[]> => withIds('/products/attributes', 'attribute_id', ids);
    return cached(context, `attributes ${ids.map(textOf).join()}`, load).get();
  }

  /** Nothing if neither the product nor any child of it has changed since `since`, a time in Magento's form. */
  async function toDrafts(item: PlainRecord, since = ''): Promise<ProductDraft[]> {
    const known = await shop.get();
    const skip = productProblem(item, known);
    const childIds = skip ? [] : listOf(extension(item, 'configurable_product_links'));
    const children = await withIds('/products', 'entity_id', childIds);
    if ([item, ...children].every(({ updated_at }) => textOf(updated_at) < since)) return [];
    if (skip) return [{ row: NO_ROW, id: textOf(item.sku), skip }];

    const [offer, attributes] = await Promise.all([offerOf(item), attributesOf(item)]);
    children.sort((a, b) => Number(a.id) - Number(b.id));
    const variants = await gather(children, async (child) => ({
      ...(await offerOf(child)),
      options: optionsOf(child, attributes),
      ...(!offer.inStock && { inStock: false }),
    }));
    if (item.type_id === 'configurable' && variants.length === 0)
      offer.skip ??= 'It is a configurable product with no variations.';
    // Each child is taxed by its own class.
    const taxRatePercent = variants.length > 0 ? undefined : offer.taxRatePercent;
    return [{ ...offer, ...describe(item, known), taxRatePercent, variants }];
  }

  return {
    shop,

    async page(position = START, sinceTime) {
      const since = sinceTime === undefined ? undefined : utcSeconds(sinceTime).replace('T', ' ');
      const groups: Filter[][] = [[['visibility', 'neq', CHILD_ONLY]]];
      // A change to a child does not touch its parent's time, so every parent is a candidate.
      if (since)
        groups.push([
          ['updated_at', 'gteq', since],
          ['type_id', 'eq', 'configurable'],
        ]);
      const { records, total } = await search('/products', {
        ...searchCriteria(groups, pageSize, pageNumber(position, pageSize)),
        'searchCriteria[sortOrders][0][field]': 'entity_id',
        'searchCriteria[sortOrders][0][direction]': 'ASC',
      });
      checkNotCutShort({ records, total }, position.offset);
      return {
        drafts: await withPriceRules(await gather(records, (item) => toDrafts(item, since))),
        next: nextPosition(position, pageSize, total),
      };
    },

    async products(skus) {
      const found = await gather(chunks(skus, SKUS_PER_REQUEST), async (some) => {
        const anyOf = some.map((sku): Filter => ['sku', 'eq', sku]);
        return (await search('/products', searchCriteria([anyOf], some.length))).records;
      });
      return withPriceRules(await gather(found, (item) => toDrafts(item)));
    },
  };
}
