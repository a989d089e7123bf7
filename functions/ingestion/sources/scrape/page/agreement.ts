import { currencyStyle, isSignOf } from '../../../mapping/currency-signs';
import { isProblem, type PriceValue, type ReadRules } from '../../../mapping/draft';
import { readPrice } from '../../../mapping/price';
import { conflict, type Offer, preferring } from './offers';
import type { Reading } from './schema-product';

/** The part of a page whose offers are sold. A review app's block often comes first, and knows no variants. */
export function pricedReading(readings: Reading[]): Reading | undefined {
  const priced = readings.filter(({ offers }) => offers.some(({ price }) => price !== undefined));
  return preferring(priced, ({ offers }) => offers.length > 1)[0];
}

export function amountOf(price: PriceValue | undefined, rules: ReadRules): number | undefined {
  const amount = price === undefined ? 0 : readPrice(price, rules);
  return isProblem(amount) || amount === 0 ? undefined : amount;
}

/** A sale with dates may or may not be on, so either of its prices will do. */
export function sellingPrices(offer: Offer, rules: ReadRules): (PriceValue | undefined)[] {
  const { price, salePrice, saleStartsAt, saleEndsAt, alsoSoldAt = [] } = offer;
  const isOnSale = (amountOf(salePrice, rules) ?? Infinity) < (amountOf(price, rules) ?? 0);
  if (!isOnSale) return [price, ...alsoSoldAt];
  return (saleStartsAt ?? saleEndsAt) ? [salePrice, price] : [salePrice];
}

/**
 * Every other part of the page must show a price that `priced` knows, however it is spelled. It may show one that
 * `priced` strikes out, but not the other way round: that would charge the price before a sale.
 */
export function findConflict(priced: Reading, others: Reading[], rules: ReadRules): string | undefined {
  const style = currencyStyle(rules.currency);
  const comparable = ({ offers }: Reading): PriceValue[] =>
    offers.every(({ currency = '' }) => isSignOf(style, currency))
      ? offers
          .flatMap((offer) => sellingPrices(offer, rules))
          .flatMap((price) => (price && amountOf(price, rules) ? price : []))
      : [];
  const selling = comparable(priced);
  if (selling.length === 0) return undefined;
  const struckOut = priced.offers.flatMap(({ price, otherPrices = [] }) => [price, ...otherPrices]);
  const known = new Set([...selling, ...struckOut].map((price) => amountOf(price, rules)));
  const conflicting = others
    .map(comparable)
    .find((prices) => prices.length > 0 && !prices.some((price) => known.has(amountOf(price, rules))));
  return conflicting && conflict([...selling.slice(0, 2), ...conflicting]);
}
