import { type Product, productAt } from '../catalog/product';
import { failedFilter, type ProductQuery } from '../catalog/search/query';
import { firstThatFit, shortenProduct } from '../catalog/shorten';
import { countSearch } from '../insight/searches';
import { readAvailableProducts } from '../inventory/stock';
import { replyHeader } from './capabilities';
import type { UcpContext } from './context';
import { errorMessage, errorReply, type Message, ProtocolError } from './errors';
import { itemIdOf, parseItemId } from './item-id';
import { offersWith, optionsOf, relaxed } from './options';
import { type Offer, offersOf, toUcpProduct, toUcpVariant } from './product';
import type { LookupRequest, Narrowing, ProductRequest, SearchRequest } from './requests';

const MAX_PRODUCTS = 25;
const MAX_VARIANTS_BYTES = { listed: 8 * 1024, alone: 128 * 1024 };
const NO_SUCH_PRODUCT = 'This shop has no such product or variant.';

/** The filters as a query. Prices are never converted, so a filter in another currency is left out. */
function readFilters(
  { merchant }: UcpContext,
  { filters = {}, context }: Narrowing,
): { query: ProductQuery; messages: Message[] } {
  const { categories, price } = filters;
  const query = { page: 0, limit: MAX_PRODUCTS, anyCategory: categories?.length ? categories : undefined };
  if (!price || (context?.currency?.toLowerCase() ?? merchant.currency) === merchant.currency)
    return { query: { ...query, minPrice: price?.min, maxPrice: price?.max }, messages: [] };
  const content = `Prices are in ${merchant.currency.toUpperCase()}, so the price filter was not applied.`;
  return { query, messages: [{ type: 'warning', code: 'price_filter_ignored', content }] };
}

const passing = (query: ProductQuery, product: Product, offers: Offer[]): Offer[] =>
  offers.filter(({ price }) => !failedFilter(query, { ...product, price }));

function present(product: Product, offers: Offer[], maxBytes: number): object {
  return toUcpProduct(
    product,
    firstThatFit(
      offers.map((offer) => toUcpVariant(product, offer)),
      maxBytes,
    ),
  );
}

export async function searchCatalog(context: UcpContext, request: SearchRequest): Promise<object> {
  const { catalogReader, merchant, platform } = context;
  const { query: searchQuery, filters, pagination } = request;
  if (!searchQuery && !filters)
    throw new ProtocolError('invalid_request', 'Give a query or filters. The query "*" lists everything.');
  const { query, messages } = readFilters(context, request);
  // The cursor counts products and the reader counts pages, so a page's size must divide it.
  const offset = Number(pagination?.cursor ?? 0);
  let limit = Math.min(pagination?.limit ?? 10, MAX_PRODUCTS);
  while (offset % limit !== 0) limit--;

  const page = await catalogReader.list(merchant, { ...query, searchQuery, page: offset / limit, limit });
  if (searchQuery && offset === 0) {
    const words = page.budget?.searchQuery ?? searchQuery;
    await countSearch(context, merchant.merchantKey, page.emptiedBy === 'searchQuery' ? words : undefined);
  }
  return {
    ucp: replyHeader('catalog.search', platform.capabilities),
    products: page.products
      .map(shortenProduct)
      .map((product) =>
        present(product, passing(query, product, offersOf(product)), MAX_VARIANTS_BYTES.listed),
      ),
    pagination: { has_next_page: page.hasMore, cursor: page.hasMore ? String(offset + limit) : undefined },
    messages,
  };
}

async function readProducts(context: UcpContext, ids: string[]): Promise<Product[]> {
  const productIds = new Set(ids.flatMap((id) => parseItemId(id)?.productId ?? []));
  const stored = await readAvailableProducts(context, context.merchant.merchantKey, [...productIds]);
  return [...productIds]
    .flatMap((id) => stored.get(id) ?? [])
    .map((product) => shortenProduct(productAt(product, context.clock.now())));
}

export async function lookupCatalog(context: UcpContext, request: LookupRequest): Promise<object> {
  const ids = [...new Set(request.ids)];
  if (ids.length > MAX_PRODUCTS)
    throw new ProtocolError('request_too_large', `Look up at most ${MAX_PRODUCTS} ids at once.`);
  const { query, messages } = readFilters(context, request);
  const unknown = new Set(ids);
  const products = (await readProducts(context, ids)).flatMap((product) => {
    const ownId = itemIdOf({ productId: product.id });
    const offers = offersOf(product);
    for (const { id } of [{ id: ownId }, ...offers]) unknown.delete(id);
    const variants = passing(query, product, offers).flatMap((offer, position) => {
      const inputs = ids
        .filter((id) => id === offer.id || (id === ownId && position === 0))
        .map((id) => ({ id, match: id === offer.id ? 'exact' : 'featured' }));
      return inputs.length > 0 ? { ...toUcpVariant(product, offer), inputs } : [];
    });
    return variants.length > 0 ? toUcpProduct(product, variants) : [];
  });
  return {
    ucp: replyHeader('catalog.lookup', context.platform.capabilities),
    products,
    messages: [...messages, ...[...unknown].map((id) => ({ type: 'info', code: 'not_found', content: id }))],
  };
}

export async function getProduct(context: UcpContext, request: ProductRequest): Promise<object> {
  const [product] = await readProducts(context, [request.id]);
  const offers = product ? offersOf(product) : [];
  const named = offers.find(({ id }) => id === request.id);
  if (!product || (!named && request.id !== itemIdOf({ productId: product.id })))
    return errorReply([errorMessage('not_found', NO_SUCH_PRODUCT)]);

  const { query, messages } = readFilters(context, request);
  const chosen = named?.options ?? relaxed(offers, request.selected ?? [], request.preferences ?? []);
  const shown = passing(query, product, named ? [named] : offersWith(offers, chosen));
  if (!shown[0])
    return errorReply([errorMessage('not_found', 'No variant of this product passes the filters.')]);
  const selected = chosen.length > 0 ? chosen : shown[0].options;
  return {
    ucp: replyHeader('catalog.lookup', context.platform.capabilities),
    product: {
      ...present(product, shown, MAX_VARIANTS_BYTES.alone),
      selected,
      options: optionsOf(offers, selected),
    },
    messages,
  };
}
