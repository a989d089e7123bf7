import type { PlatformConfig } from '../../../../merchants/config/api-source';
import { chunks } from '../../../../platform/collections';
import { type PlainRecord } from '../../../../platform/json';
import { cached } from '../../../../stores/cache';
import type { ApiContext } from '../../../../stores/client';
import { shopifyClient } from '../../../../stores/shopify-client';
import type { ProductDraft } from '../../../mapping/draft';
import { recordsOf, textOf } from '../../../mapping/values';
import { gather, numbersOnly, type Platform, utcSeconds } from '../platform';
import { booleanAt, listAt, valueAt } from '../replies';
import { shopifyDraft } from './draft';
import { MORE_VARIANTS, OWNERS, PRODUCTS, PRODUCTS_BY_ID, SHOP } from './queries';

const IDS_PER_QUERY = 10;
const HINTS: Partial<Record<string, string>> = {
  ACCESS_DENIED: ' The app needs the scopes read_products and read_inventory.',
  MAX_COST_EXCEEDED: ' Lower "pageSize" in the merchant file.',
};

function nextCursor(connection: unknown): string | undefined {
  return valueAt(connection, 'pageInfo.hasNextPage')
    ? textOf(valueAt(connection, 'pageInfo.endCursor'))
    : undefined;
}

export function shopify(config: PlatformConfig<'shopify'>, context: ApiContext): Platform<string> {
  const ask = shopifyClient(config, context, HINTS);

  async function toDraft(product: PlainRecord): Promise<ProductDraft> {
    const variants = listAt(product.variants, 'nodes');
    for (let after = nextCursor(product.variants); after !== undefined;) {
      const more = valueAt(await ask(MORE_VARIANTS, { id: product.id, after }), 'product.variants');
      variants.push(...listAt(more, 'nodes'));
      after = nextCursor(more);
    }
    return shopifyDraft(product, variants);
  }

  return {
    shop: cached(context, 'shop', async () => {
      const data = await ask(SHOP);
      return {
        currency: textOf(valueAt(data, 'shop.currencyCode')),
        pricesIncludeTax: booleanAt(data, 'shop.taxesIncluded'),
      };
    }),

    async page(after, since) {
      const filter = since === undefined ? undefined : `updated_at:>='${utcSeconds(since)}Z'`;
      const products = valueAt(await ask(PRODUCTS, { first: config.pageSize, after, filter }), 'products');
      return { drafts: await gather(listAt(products, 'nodes'), toDraft), next: nextCursor(products) };
    },

    async products(productIds) {
      const batches = chunks(
        numbersOnly(productIds).map((id) => `gid://shopify/Product/${id}`),
        IDS_PER_QUERY,
      );
      const found = await gather(batches, async (ids) => listAt(await ask(PRODUCTS_BY_ID, { ids }), 'nodes'));
      return gather(found, toDraft);
    },

    ownersOf: (inventoryItemIds) =>
      gather(numbersOnly(inventoryItemIds), async (id) => {
        const data = await ask(OWNERS, { id: `gid://shopify/InventoryItem/${id}` });
        const variants = recordsOf(valueAt(data, 'inventoryItem.variants.nodes'));
        return variants.map((variant) => textOf(valueAt(variant, 'product.legacyResourceId')));
      }),
  };
}
