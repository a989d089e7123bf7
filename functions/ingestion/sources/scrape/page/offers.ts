import { isProblem, type OfferDraft, type PriceValue, quoted, type ReadRules } from '../../../mapping/draft';
import { readPrice, separatorShown } from '../../../mapping/price';
import { exactPriceOf, listOf, priceOf, quantityOf, recordsOf, statusOf } from '../../../mapping/values';
import { type Follow, isA, termOf, textAt, type Thing, valueOf } from './things';

/** An offer as a page states it. */
export interface Offer extends OfferDraft {
  /** Other selling prices, such as the top of a range. */
  alsoSoldAt?: PriceValue[];
  /** Set if the price is only the lowest of several. It stops the sale, unless the page lists variants. */
  rangeProblem?: string;
  /** Struck out, or for members. */
  otherPrices?: PriceValue[];
  /** Stops the sale, unless another part of the page tells the stock. */
  stockProblem?: string;
}

/** Structured data has a decimal point whatever the shop shows, but themes also put "1.299" there for 1299. */
function statedPrice(value: unknown): PriceValue {
  const price = priceOf(valueOf(value));
  return typeof price === 'string' && separatorShown(price) === 'either' ? price : exactPriceOf(price);
}

export function statedPrices(value: unknown): PriceValue[] {
  return listOf(value)
    .map(statedPrice)
    .filter((price) => price !== '');
}

export function conflict(prices: PriceValue[]): string {
  return `The page gives conflicting prices: ${[...new Set(prices.map(quoted))].slice(0, 4).join(', ')}.`;
}

/** The one price that these all spell. */
export function onePrice(prices: PriceValue[], rules: ReadRules): Pick<OfferDraft, 'price' | 'skip'> {
  const amounts = new Set(
    prices.map((price) => readPrice(price, rules)).map((read) => (isProblem(read) ? NaN : read)),
  );
  return amounts.size > 1 ? { price: prices[0], skip: conflict(prices) } : { price: prices[0] };
}

export function readAvailability(value: unknown): Pick<Offer, 'inStock' | 'stockProblem'> {
  const term = termOf(valueOf(value));
  if (term === '' || term === 'schema.org') return {};
  const count = /^\s*(?:only )?(\d+) (?:left|in stock|available)/.exec(term)?.[1];
  if (count) return { inStock: Number(count) > 0 };
  const status = term === 'reserved' ? 'sold-out' : statusOf(term);
  if (!status) return { stockProblem: `Its availability ${quoted(term)} is not understood.` };
  return { inStock: status === 'yes' || status === 'back-order' };
}

function isForAnyone(thing: Thing): boolean {
  const leastQuantity = quantityOf(valueOf(recordsOf(thing.eligibleQuantity)[0]?.minValue)) ?? 1;
  return !thing.validForMemberTier && leastQuantity <= 1;
}

function isCurrentPrice(specification: Thing): boolean {
  return (
    ['', 'saleprice'].includes(termOf(valueOf(specification.priceType))) &&
    isForAnyone(specification) &&
    !isA(specification, 'deliverychargespecification', 'paymentchargespecification')
  );
}

/** Those that pass, or all if none does. */
export function preferring<Item>(items: Item[], test: (item: Item) => unknown): Item[] {
  return items.some(test) ? items.filter(test) : items;
}

function inCurrency({ currency }: ReadRules): (thing: Thing) => boolean {
  return (thing) => textAt(thing, 'priceCurrency').toLowerCase() === currency.toLowerCase();
}

const RANGE_ADVICE = 'and no price for each variant. Set "selectors.variants", with its "price".';

function rangeProblemOf(things: Thing[], rules: ReadRules): string | undefined {
  const stated = (...properties: string[]): PriceValue[] =>
    properties.flatMap((property) => things.flatMap((thing) => statedPrices(thing[property])));
  const [[lowest], [highest]] = [stated('lowPrice', 'minPrice', 'price'), stated('highPrice', 'maxPrice')];
  if (lowest === undefined) return undefined;
  if (highest !== undefined)
    return (
      onePrice([lowest, highest], rules).skip &&
      `The page gives a price range, ${quoted(lowest)} to ${quoted(highest)}, ${RANGE_ADVICE}`
    );
  const isOnlyPrice =
    stated('price').length > 0 || things.some((thing) => textAt(thing, 'offerCount') === '1');
  return isOnlyPrice ? undefined : `The page gives prices from ${quoted(lowest)}, ${RANGE_ADVICE}`;
}

function readOffer(offer: Thing, follow: Follow, rules: ReadRules): Offer {
  const specifications = follow(offer.priceSpecification);
  const current = preferring(
    preferring(specifications.filter(isCurrentPrice), inCurrency(rules)),
    (each) => !each.referenceQuantity,
  );
  const places: [Thing[], string][] = [
    [[offer], 'price'],
    [current, 'price'],
    [[offer], 'lowPrice'],
    [[offer, ...current], 'minPrice'],
  ];
  const pricesAt = ([things, property]: [Thing[], string]): PriceValue[] =>
    things.flatMap((thing) => statedPrices(thing[property]));
  const place = places.find((each) => pricesAt(each).length > 0) ?? [[], ''];
  const { price, skip } = onePrice(pricesAt(place), rules);
  const [item = {}] = follow(offer.itemOffered);
  const level = valueOf(offer.inventoryLevel);
  return {
    row: 1,
    name: textAt(offer, 'name') || textAt(item, 'name'),
    sku: textAt(offer, 'sku') || textAt(item, 'sku'),
    id: /[?&](?:variant|variation)(?:_id)?=([\w-]+)/.exec(textAt(offer, 'url'))?.[1],
    price,
    currency: [...place[0], offer, ...current].map((thing) => textAt(thing, 'priceCurrency')).find(Boolean),
    ...readAvailability(offer.availability),
    stockQuantity: quantityOf(recordsOf(level)[0]?.value ?? level),
    skip,
    rangeProblem: rangeProblemOf([offer, ...current], rules),
    alsoSoldAt: statedPrices(offer.highPrice),
    otherPrices: pricesAt([specifications, 'price']),
  };
}

/** The offers that any shopper can take, in the shop's currency if there are such. */
export function readOffers(product: Thing, follow: Follow, rules: ReadRules): Offer[] {
  // Microdata often puts the price on the product itself.
  const stated: Thing[] = product.offers ? follow(product.offers) : [{ ...product, name: undefined }];
  const offers = stated.flatMap((offer): Thing[] => {
    const { priceCurrency, availability } = offer;
    const inner = follow(offer.offers).filter((each) => each.price ?? each.priceSpecification);
    return inner.length > 0 ? inner.map((each) => ({ priceCurrency, availability, ...each })) : [offer];
  });
  const read = offers.filter(isForAnyone).map((offer) => readOffer(offer, follow, rules));
  return preferring(
    preferring(read, ({ price }) => price !== undefined),
    ({ currency }) => !currency || currency.toLowerCase() === rules.currency.toLowerCase(),
  );
}

/** Several offers for one thing must agree. */
export function asOneOffer(offers: Offer[], rules: ReadRules): Offer {
  const [first = { row: 1 }] = preferring(
    preferring(offers, ({ price }) => price !== undefined),
    ({ inStock }) => inStock !== false,
  );
  const { skip } = onePrice(
    offers.flatMap(({ price }) => price ?? []),
    rules,
  );
  const alsoSoldAt = offers.flatMap((offer) => offer.alsoSoldAt ?? []);
  const otherPrices = offers.flatMap((offer) => offer.otherPrices ?? []);
  const rangeProblem = offers.find((offer) => offer.rangeProblem)?.rangeProblem;
  return { ...first, alsoSoldAt, otherPrices, rangeProblem, skip: skip ?? first.skip };
}
