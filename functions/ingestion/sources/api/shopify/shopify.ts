import type { PlatformConfig } from '../../../../merchants/config/api-source';
import { requireSecret } from '../../../../merchants/config/secret-fields';
import { SECOND } from '../../../../platform/clock';
import { chunks } from '../../../../platform/collections';
import { InputError } from '../../../../platform/errors';
import { type PlainRecord } from '../../../../platform/json';
import { grantToken, tokenAuth } from '../../../../stores/auth';
import { cached } from '../../../../stores/cache';
import { type ApiContext, type Auth, createClient, type Reply } from '../../../../stores/client';
import { type ProductDraft, quoted } from '../../../mapping/draft';
import { listOf, recordsOf, textOf } from '../../../mapping/values';
import { gather, numbersOnly, type Platform, utcSeconds } from '../platform';
import { booleanAt, listAt, valueAt } from '../replies';
import { shopifyDraft } from './draft';
import { API_VERSION, MORE_VARIANTS, OWNERS, PRODUCTS, PRODUCTS_BY_ID, SHOP } from './queries';

const IDS_PER_QUERY = 10;
const HINTS: Partial<Record<string, string>> = {
  ACCESS_DENIED: ' The app needs the scopes read_products and read_inventory.',
  MAX_COST_EXCEEDED: ' Lower "pageSize" in the merchant file.',
};

const errorCodes = (json: unknown): string[] =>
  listOf(valueAt(json, 'errors')).map((error) => textOf(valueAt(error, 'extensions.code')));

/** Shopify reports throttling, and its own faults, under HTTP 200. */
function throttleMs({ json }: Reply): number | undefined {
  const codes = errorCodes(json);
  if (!codes.includes('THROTTLED')) return codes.includes('INTERNAL_SERVER_ERROR') ? SECOND : undefined;
  const cost = (path: string): number => Number(valueAt(json, `extensions.cost.${path}`));
  const lacking = cost('requestedQueryCost') - cost('throttleStatus.currentlyAvailable');
  return Math.ceil((lacking / cost('throttleStatus.restoreRate')) * SECOND) || SECOND;
}

function authFor({ auth, url }: PlatformConfig<'shopify'>, context: ApiContext): Auth {
  const headers = (token: string): Record<string, string> => ({ 'x-shopify-access-token': token });
  if (auth === 'accessToken') return { sign: () => headers(requireSecret(context.secrets, 'accessToken')) };
  const tokenUrl = new URL('/admin/oauth/access_token', url).href;
  return tokenAuth(context, () => grantToken(context, { tokenUrl, credentialsIn: 'body' }), headers);
}

function nextCursor(connection: unknown): string | undefined {
  return valueAt(connection, 'pageInfo.hasNextPage')
    ? textOf(valueAt(connection, 'pageInfo.endCursor'))
    : undefined;
}

export function shopify(config: PlatformConfig<'shopify'>, context: ApiContext): Platform<string> {
  const url = new URL(config.url).origin;
  const client = createClient(context, { url, auth: authFor(config, context), throttleMs });

  /** Refuses a partial answer: a field that failed would read as empty. */
  async function ask(query: string, variables?: object): Promise<unknown> {
    const { json } = await client(`/admin/api/${API_VERSION}/graphql.json`, { body: { query, variables } });
    const [code] = errorCodes(json);
    if (code === undefined) return valueAt(json, 'data');
    throw new InputError(`Shopify refused a query${code && ` with ${quoted(code)}`}.${HINTS[code] ?? ''}`);
  }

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
