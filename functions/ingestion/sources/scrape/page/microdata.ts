import type { CheerioAPI } from 'cheerio';
import { MAX_PAGE_BYTES, oneLine, type Selection } from './html';
import { isStruckOut, shownPrice } from './shown-price';
import { isA, type Thing, workLimit } from './things';

const VALUE_ATTRIBUTES: Partial<Record<string, string>> = {
  a: 'href',
  link: 'href',
  img: 'src',
  source: 'src',
  data: 'value',
  input: 'value',
};
const PROPERTIES_WITH_AN_ADDRESS = ['url', 'image', 'item', 'availability', 'priceType'];

function propertyValue(element: Selection, property: string): string {
  const attribute = VALUE_ATTRIBUTES[element.get(0)?.name ?? ''];
  // A name is often marked on the link that it labels.
  const wantsText = attribute === 'href' && !PROPERTIES_WITH_AN_ADDRESS.includes(property);
  const stated = element.attr('content') ?? (attribute && !wantsText ? element.attr(attribute) : undefined);
  if (/^(?:low|high|min)?price$/i.test(property))
    return isStruckOut(element) ? '' : (stated ?? shownPrice(element));
  return stated ?? (property === 'description' ? (element.html() ?? '') : oneLine(element.text()));
}

/** A card for another product links to it, even where the link is not marked. */
function linkOfCard(card: Selection): string | undefined {
  const name = card.find('[itemprop=name]').not(card.find('[itemscope]').find('[itemprop=name]')).first();
  return name.closest('a').add(name.find('a')).attr('href');
}

/** The page's microdata in the shape of JSON-LD, and the properties that belong to no product or offer. */
export function readMicrodata($: CheerioAPI): { items: Thing[]; loose: Thing } {
  const items: Thing[] = [];
  const loose = Object.create(null) as Thing;
  const spend = workLimit(MAX_PAGE_BYTES);

  function walk(elements: Selection, owner: Thing): void {
    for (const node of elements) {
      const element = $(node);
      const { itemscope, itemtype = '', itemprop = '' } = node.attribs;
      const properties = itemprop.split(/\s+/).filter(Boolean);
      const item: Thing | undefined =
        itemscope === undefined && !itemtype
          ? undefined
          : Object.assign(Object.create(null) as Thing, { '@type': itemtype.split(/\s+/) });
      if (item && (properties.length === 0 || owner === loose)) items.push(item);
      // Themes leave out itemprop="offers".
      if (item && properties.length === 0 && owner !== loose && isA(item, 'offer', 'aggregateoffer'))
        properties.push('offers');
      for (const property of properties.filter((name) => !name.startsWith('@'))) {
        const value = item ?? propertyValue(element, property);
        spend(typeof value === 'string' ? value.length : 1);
        ((owner[property] ??= []) as unknown[]).push(value);
      }
      walk(element.children(), item ?? owner);
      if (item && isA(item, 'product')) item.url ??= linkOfCard(element);
    }
  }

  if ($('[itemprop]').length > 0) walk($('html'), loose);
  return { items, loose };
}
