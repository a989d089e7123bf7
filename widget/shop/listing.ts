import type { ToolData, ToolFailure, ToolInput } from '../../functions/mcp/widget-contract';
import type { Listing, ListedProduct, Product, Query, Shop } from './state';

const MAX_REMEMBERED_PRODUCTS = 1000;
const VARIANTS_PER_CALL = 500;

export function rememberProducts(shop: Shop, products: Product[]): void {
  const entries = [...shop.state.products, ...products.map((product) => [product.id, product] as const)];
  shop.set({ products: new Map(entries.slice(-MAX_REMEMBERED_PRODUCTS)) });
}

export async function loadProduct(shop: Shop, productId: string): Promise<ToolFailure | undefined> {
  const variants: Product['variants'] = [];
  for (let variantOffset: number | undefined = 0; ;) {
    const input: ToolInput<'getProduct'> = { productId, variantOffset, variantLimit: VARIANTS_PER_CALL };
    const { data, failure } = await shop.host.call('getProduct', input);
    if (!data) return failure;
    variants.push(...data.product.variants);
    variantOffset = data.variantPage?.nextOffset;
    if (variantOffset === undefined) return void rememberProducts(shop, [{ ...data.product, variants }]);
  }
}

export function listingOf(
  query: Query,
  page: ToolData<'listProducts'>,
  before: ListedProduct[] = [],
): Listing {
  const { products, pagination } = page;
  return {
    ...page,
    query: { ...query, limit: pagination.limit },
    // A sync between two pages can move a product from one to the next.
    products: [...before, ...products.filter(({ id }) => !before.some((seen) => seen.id === id))],
    nextPage: pagination.hasMore ? pagination.page + 1 : undefined,
  };
}

/** Page 0 replaces what is shown, and a later page adds to it. */
export async function loadPage(shop: Shop, query: Query, page = 0): Promise<void> {
  const shown = shop.state.listing?.products ?? [];
  const kept = page > 0 ? shown : [];
  const asked: Listing = {
    ...(page > 0 && shop.state.listing),
    query,
    products: shown,
    nextPage: page,
    loading: page > 0 ? 'more' : 'first',
  };
  shop.set({ listing: asked });
  const { data, meta, failure } = await shop.host.call('listProducts', { ...query, page });
  if (shop.state.listing !== asked) return;
  rememberProducts(shop, Object.values(meta?.productsById ?? {}));
  shop.set({
    listing: data ? listingOf(query, data, kept) : { query, products: kept, nextPage: page, failure },
  });
}
