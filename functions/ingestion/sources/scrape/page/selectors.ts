import { type CheerioAPI, load } from 'cheerio';
import type { Selectors } from '../../../../merchants/config/scrape-source';
import { InputError } from '../../../../platform/errors';
import { quoted, type ReadRules } from '../../../mapping/draft';
import { categoryPathOf } from '../../../mapping/values';
import { oneLine, type Selection } from './html';
import { type Offer, onePrice, readAvailability } from './offers';
import type { Reading } from './schema-product';
import { isStruckOut, shownPrice } from './shown-price';

function split(selector: string): { css: string; attribute?: string } {
  const [, css = selector, attribute] = /^(.*)@([\w:-]+)$/.exec(selector) ?? [];
  return { css: css.trim(), attribute };
}

function matches(scope: Selection, css: string): Selection {
  return css.startsWith('&') ? scope.filter(`*${css.slice(1)}`) : scope.find(css);
}

/** Takes selectors in any nesting of lists and objects. */
export function checkSelectors(selectors: unknown): void {
  if (typeof selectors !== 'string') return Object.values(selectors ?? {}).forEach(checkSelectors);
  try {
    matches(load('<p>')('html'), split(selectors).css);
  } catch {
    throw new InputError(`${quoted(selectors)} is not a CSS selector.`);
  }
}

function values(
  $: CheerioAPI,
  scope: Selection,
  selector?: string,
  read = (element: Selection): string => element.text(),
): string[] {
  if (!selector) return [];
  const { css, attribute } = split(selector);
  return matches(scope, css)
    .toArray()
    .map((node) => oneLine(attribute ? node.attribs[attribute] : read($(node))))
    .filter(Boolean);
}

function readOffer($: CheerioAPI, scope: Selection, selectors: Selectors, rules: ReadRules): Offer {
  const prices = values($, scope, selectors.price, (element) =>
    isStruckOut(element) ? '' : shownPrice(element, rules.decimalSeparator),
  );
  const isSoldOut = selectors.soldOut !== undefined && matches(scope, selectors.soldOut).length > 0;
  return {
    row: 1,
    name: values($, scope, selectors.name)[0],
    sku: values($, scope, selectors.sku)[0],
    imageUrl: values($, scope, selectors.imageUrl)[0],
    ...onePrice(prices, rules),
    ...(isSoldOut ? { inStock: false } : readAvailability(values($, scope, selectors.availability)[0])),
  };
}

/** `stated` is the one price that the page's structured data gives, if it does. */
export function readSelectors(
  $: CheerioAPI,
  selectors: Selectors,
  rules: ReadRules,
  stated?: Offer,
): Reading {
  const page = $('html');
  const { name, sku, imageUrl, ...offer } = readOffer($, page, selectors, rules);
  const { variants: ofVariant } = selectors;
  const { price, skip } = offer.price === undefined && stated ? stated : offer;
  const variants = ofVariant
    ? matches(page, ofVariant.each)
        .toArray()
        .map((node) => readOffer($, $(node), ofVariant, rules))
        // Sizes often share the one price that the page shows.
        .map((own) => (ofVariant.price ? own : { ...own, price, skip }))
        .map((own) => (offer.inStock === false ? { ...own, inStock: false } : own))
    : [];
  return {
    name,
    sku,
    imageUrl,
    description: values($, page, selectors.description, (element) => element.html() ?? '')[0],
    categoryPath: values($, page, selectors.category).flatMap(categoryPathOf),
    unit: values($, page, selectors.unit)[0],
    offers: variants.length > 0 ? variants : [offer],
  };
}
