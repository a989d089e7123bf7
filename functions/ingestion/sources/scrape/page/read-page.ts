import type { PageSettings } from '../../../../merchants/config/scrape-source';
import { InputError } from '../../../../platform/errors';
import { sha256 } from '../../../../platform/hash';
import type { CatalogEntry } from '../../../entry';
import type { Problem, ReadRules } from '../../../mapping/draft';
import { plainLine } from '../../../mapping/text';
import { toEntries } from '../../../mapping/to-entries';
import { findConflict, pricedReading } from './agreement';
import { oneLine, type Page, resolve } from './html';
import { parseJsonLd } from './json-ld';
import { readMetaTags } from './meta-tags';
import { readMicrodata } from './microdata';
import type { Offer } from './offers';
import { ownReadings } from './own-product';
import { breadcrumbsOf, type Reading, readSchemaProduct } from './schema-product';
import { readSelectors } from './selectors';
import { statedPriceProblem } from './stated-price';
import { openGraph, productsAmong } from './things';

const MAX_PATH_AS_ID = 200;

export type PageRules = ReadRules & PageSettings;

function idFromAddress(url: URL | undefined): string | undefined {
  const path = url && (url.pathname + url.search).replace(/^\/|\/$/g, '');
  return path && path.length > MAX_PATH_AS_ID ? sha256(path).slice(0, 32) : path;
}

/** Where any variant tells its own stock, the rest of the page may be speaking of the selected one alone. */
function withPageStock(offers: Offer[], readings: Reading[]): Offer[] {
  const isKnown =
    offers.length > 1 &&
    offers.some((offer) => (offer.inStock ?? offer.stockQuantity ?? offer.stockProblem) !== undefined);
  const ofPage = isKnown
    ? []
    : readings.flatMap((reading) => (reading.offers.length === 1 ? reading.offers : []));
  return offers.map((offer) => {
    const told = [offer, ...ofPage];
    const inStock = told.find((each) => each.inStock !== undefined)?.inStock;
    const problem = inStock === undefined ? told.find((each) => each.stockProblem)?.stockProblem : undefined;
    return { ...offer, inStock, skip: offer.skip ?? problem };
  });
}

const rangeIn = (readings: Reading[]): string | undefined =>
  readings.flatMap(({ offers }) => offers).find((offer) => offer.rangeProblem)?.rangeProblem;

/** Each field comes from the first reading that has it, and all offers from one. */
function toProduct(
  readings: Reading[],
  skip: string | undefined,
  page: Partial<Page>,
  rules: PageRules,
): CatalogEntry[] {
  const first = <Key extends keyof Reading>(key: Key): Reading[Key] | undefined =>
    readings
      .map((reading) => reading[key])
      .find((value) => (Array.isArray(value) ? value.length > 0 : value));
  const address = page.addresses?.[0] ?? resolve(first('addresses')?.[0]);
  const absolute = (image?: string): string | undefined =>
    resolve(image, page.base ?? address)?.href ?? image;
  const currency = readings.flatMap(({ offers }) => offers).find((offer) => offer.currency)?.currency;
  const offers = withPageStock(pricedReading(readings)?.offers ?? [], readings).map((offer): Offer => ({
    ...offer,
    skip: offer.skip ?? offer.rangeProblem,
    currency: offer.currency || currency,
    imageUrl: absolute(offer.imageUrl),
  }));
  const [only] = offers.length === 1 ? offers : [];
  // Beside variants, themes give the SKU of whichever is selected or in stock.
  const stated = first('sku') || only?.sku;
  const sku = !only && offers.some((offer) => offer.sku === stated) ? undefined : stated;
  const ids = { sku: first('groupId') || sku, productID: first('productId'), url: idFromAddress(address) };
  return toEntries(
    {
      ...only,
      row: 1,
      id: ids[rules.idFrom] || ids.sku || ids.productID || ids.url || plainLine(first('name')),
      name: first('name'),
      sku,
      skip: skip ?? only?.skip ?? (only && rangeIn(readings)),
      description: first('description'),
      imageUrl: absolute(first('imageUrl')),
      categoryPath: first('categoryPath'),
      unit: first('unit'),
      metadata: readings.find(({ metadata }) => metadata?.brand)?.metadata,
      variants: only ? undefined : offers,
    },
    rules,
  );
}

function readOwnProduct(page: Page, rules: PageRules): CatalogEntry[] | Problem {
  const { $ } = page;
  const { ignore = [] } = rules;
  const blocks = (ignore.includes('jsonLd') ? [] : $('script[type*="ld+json" i]').toArray())
    .map((script) => $(script).text())
    .map((text) => ({ text, value: parseJsonLd(text) }));
  const { items, loose } = ignore.includes('microdata') ? { items: [], loose: {} } : readMicrodata($);
  const graphs = [openGraph(blocks.map(({ value }) => value)), openGraph(items)];
  const products = graphs.flatMap(({ things, follow }) =>
    productsAmong(things, follow).map((product) => readSchemaProduct(product, follow, rules)),
  );
  const own = ownReadings(products, page);
  const meta: Reading = ignore.includes('metaTags') ? { offers: [] } : readMetaTags($, loose, rules);
  const [stated, another] = pricedReading([...(own ?? []), meta])?.offers ?? [];
  const isOnePrice = !another && !stated?.alsoSoldAt?.length && !stated?.rangeProblem;
  const selected = readSelectors($, rules.selectors ?? {}, rules, isOnePrice ? stated : undefined);
  const parts = [...(own ?? []), meta, selected];
  const priced = pricedReading(parts);

  if (!priced) {
    if (blocks.some(({ text, value }) => value === undefined && /product|offer/i.test(text)))
      return { problem: 'has JSON-LD that is not valid JSON' };
    if (!own) return { problem: 'describes several products, and none is clearly its own' };
    if (own.length === 0)
      return { problem: 'has no product in JSON-LD, microdata, meta tags or "selectors"' };
  }
  const name = [...(own ?? []), selected].find((reading) => reading.name)?.name ?? '';
  const lastResort: Reading = {
    name: oneLine($('h1').first().text()),
    categoryPath: graphs
      .map(({ things, follow }) => breadcrumbsOf(things, follow, name || (meta.name ?? '')))
      .find((path) => path.length > 0),
    offers: [],
  };
  // A meta tag's title and text are written for sharing, so a selector that the merchant chose outranks them.
  const readings = [...(own ?? []), { offers: meta.offers }, selected, meta, lastResort];
  return toProduct(
    readings,
    priced && (findConflict(priced, parts, rules) ?? statedPriceProblem(priced, page, rules)),
    page,
    rules,
  );
}

/** The page's own product or why it cannot be sold, or else a problem that completes a sentence about the page. */
export function readPage(page: Page, rules: PageRules): CatalogEntry[] | Problem {
  try {
    return readOwnProduct(page, rules);
  } catch (error) {
    if (error instanceof InputError) return { problem: 'has structured data that is too intricate to read' };
    throw error;
  }
}

/** Every product that a JSON-LD document states outright: it has no page to tell which is its own. */
export function readJsonLd(text: string, rules: PageRules): CatalogEntry[] | Problem {
  const value = parseJsonLd(text);
  if (value === undefined) return { problem: 'is not valid JSON' };
  const { things, follow } = openGraph([value]);
  const entries = productsAmong(things, follow).flatMap((product, at) => {
    const reading = readSchemaProduct(product, follow, rules);
    const trail = { categoryPath: breadcrumbsOf(things, follow, reading.name ?? ''), offers: [] };
    return toProduct([reading, trail], undefined, {}, rules).map((entry) => ({ ...entry, row: at + 1 }));
  });
  return entries.length > 0 ? entries : { problem: 'has no schema.org Product' };
}
