import type { CatalogProduct, CatalogVariant } from '../../catalog/product';
import { productIn, type ProductItem } from '../../catalog/store';
import { matchOffers, offersOf } from './offers';

/** A cut-off number, a slipped separator and paise read as rupees all move a price further than this. */
const MAX_PRICE_FACTOR = 5;

export interface CheckedItem extends ProductItem {
  /** In place of `product`, which takes it off sale, until its price is confirmed. */
  heldProduct?: string;
  /** The prices last on sale: a list for each offer of `heldProduct`, or one list for a deleted product. */
  lastPrices?: number[][];
}

export interface PriceJump {
  variantName?: string;
  oldPrice: number;
  newPrice: number;
}

/** The product as its source last gave it, whether on sale or held. */
export function sourceProductIn(item: CheckedItem | undefined): CatalogProduct | undefined {
  return item && productIn({ ...item, product: item.product ?? item.heldProduct });
}

/** What a buyer could be charged, now or later, with no further sync. */
function pricesOf({ price, sale }: CatalogVariant, now: number): number[] {
  if (!sale || (sale.endsAt ?? Infinity) <= now) return [price];
  return (sale.startsAt ?? now) <= now && sale.endsAt === undefined ? [sale.price] : [sale.price, price];
}

const rangeOf = (prices: number[]): [number, number] => [Math.min(...prices), Math.max(...prices)];

function jumpBetween(lastPrices: number[], prices: number[]): PriceJump | undefined {
  if (lastPrices.length === 0) return undefined;
  const [lastLowest, lastHighest] = rangeOf(lastPrices);
  const [lowest, highest] = rangeOf(prices);
  if (lowest * MAX_PRICE_FACTOR < lastLowest) return { oldPrice: lastLowest, newPrice: lowest };
  return highest > lastHighest * MAX_PRICE_FACTOR ? { oldPrice: lastHighest, newPrice: highest } : undefined;
}

/** The offers of a stored item with the prices at which they were last on sale. */
function lastOffersIn(
  stored: CheckedItem,
  now: number,
): (Pick<CatalogVariant, 'id' | 'sku' | 'name'> & { prices: number[] })[] {
  const product = sourceProductIn(stored);
  if (!product) return (stored.lastPrices ?? []).map((prices) => ({ id: '', name: '', prices }));
  return offersOf(product).map((offer, at) => ({
    ...offer,
    prices: stored.lastPrices?.[at] ?? pricesOf(offer, now),
  }));
}

/** The item to store in place of `stored`: as given, or held if one of its prices has jumped. */
export function holdIfPriceJumps(
  item: ProductItem,
  stored: CheckedItem | undefined,
  now: number,
): CheckedItem {
  const lastOffers = stored ? lastOffersIn(stored, now) : [];
  if (lastOffers.length === 0) return item;
  const lastRange = rangeOf(lastOffers.flatMap(({ prices }) => prices));
  const product = productIn(item);
  // Or a product could get past the check by missing one sync.
  if (!product) return { ...item, lastPrices: [lastRange] };
  // Prices in two currencies cannot be compared, and a change of currency has already been confirmed.
  if ((sourceProductIn(stored)?.currency ?? product.currency) !== product.currency) return item;

  const offers = offersOf(product);
  const matches = matchOffers(offers, lastOffers);
  // A new size may cost anything, but a product whose variants are all new must stay near its old prices.
  const ifUnmatched = matches.some(Boolean) ? [] : lastRange;
  const checked = offers.map((offer, at) => {
    const [last, prices] = [matches[at]?.prices ?? ifUnmatched, pricesOf(offer, now)];
    return jumpBetween(last, prices) ? { hasJumped: true, prices: last } : { hasJumped: false, prices };
  });
  if (!checked.some(({ hasJumped }) => hasJumped)) return item;
  return {
    ...item,
    product: undefined,
    heldProduct: item.product,
    lastPrices: checked.map(({ prices }) => prices),
  };
}

export function priceJumpsOf(held: CatalogProduct, lastPrices: number[][], now: number): PriceJump[] {
  return offersOf(held).flatMap((offer, at) => {
    const jump = jumpBetween(lastPrices[at] ?? [], pricesOf(offer, now));
    return jump ? { ...jump, variantName: offer.name || undefined } : [];
  });
}
