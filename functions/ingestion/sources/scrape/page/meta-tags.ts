import type { CheerioAPI } from 'cheerio';
import type { ReadRules } from '../../../mapping/draft';
import { oneLine } from './html';
import { onePrice, readAvailability, statedPrices } from './offers';
import type { Reading } from './schema-product';
import { textAt, type Thing } from './things';

/** Open Graph's tags, and the microdata properties that belong to no item. */
export function readMetaTags($: CheerioAPI, loose: Thing, rules: ReadRules): Reading {
  const tags = new Map<string, string[]>();
  for (const { attribs } of $('meta[content]')) {
    const name = attribs.property ?? attribs.name ?? '';
    const content = attribs.content?.trim();
    if (content && !tags.has(name)) tags.set(name, []);
    if (content) tags.get(name)?.push(content);
  }
  const all = (...names: string[]): string[] | undefined => names.map((name) => tags.get(name)).find(Boolean);
  const first = (...names: string[]): string | undefined => all(...names)?.[0];

  const regular = statedPrices(all('product:price:amount', 'og:price:amount') ?? loose.price);
  const sale = statedPrices(first('product:sale_price:amount'));
  return {
    name: first('og:title') ?? textAt(loose, 'name'),
    sku: first('product:retailer_item_id') ?? textAt(loose, 'sku'),
    description: oneLine(first('og:description')),
    imageUrl: first('og:image:secure_url', 'og:image'),
    metadata: { brand: first('product:brand', 'og:brand') ?? '' },
    offers: [
      {
        row: 1,
        ...onePrice(regular, rules),
        salePrice: sale[0],
        saleStartsAt: first('product:sale_price_dates:start'),
        saleEndsAt: first('product:sale_price_dates:end'),
        alsoSoldAt: regular.slice(1),
        currency: first('product:price:currency', 'og:price:currency') ?? textAt(loose, 'priceCurrency'),
        ...readAvailability(first('product:availability', 'og:availability') ?? loose.availability),
      },
    ],
  };
}
