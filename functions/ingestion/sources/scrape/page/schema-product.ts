import { isRecord } from '../../../../platform/json';
import type { ProductDraft, ReadRules } from '../../../mapping/draft';
import { categoryPathOf, listOf, nameKey, textOf } from '../../../mapping/values';
import { asOneOffer, type Offer, readOffers } from './offers';
import { type Follow, isA, termOf, textAt, type Thing, valueOf } from './things';

const OPTION_NAMES = { size: 'Size', color: 'Color', material: 'Material', pattern: 'Pattern' };

/** What one part of a page says about a product. */
export interface Reading extends Pick<
  ProductDraft,
  'name' | 'sku' | 'description' | 'imageUrl' | 'categoryPath' | 'unit' | 'metadata'
> {
  groupId?: string;
  productId?: string;
  /** The pages that it says are the product's. */
  addresses?: string[];
  /** Several are variants. */
  offers: Offer[];
}

function imageOf(thing: Thing, follow: Follow): string {
  const image = valueOf(thing.image);
  const [object] = isRecord(image) ? follow(image) : [];
  return object ? textAt(object, 'contentUrl', 'url', 'image') : textOf(image);
}

function optionsOf(variant: Thing, group: Thing, follow: Follow): Record<string, string> {
  const variesBy = listOf(group.variesBy).map(termOf);
  const standard = Object.entries(OPTION_NAMES)
    .filter(([property]) => variesBy.length === 0 || variesBy.includes(property))
    .map(([property, label]) => [label, textAt(variant, property)]);
  const custom = follow(variant.additionalProperty)
    .map((property) => [textAt(property, 'name'), textAt(property, 'value')])
    .filter(([label = '']) => variesBy.includes(label.toLowerCase()));
  return Object.fromEntries([...standard, ...custom].filter(([, value]) => value)) as Record<string, string>;
}

/** "Kurta - M" is "M" beside the product's name. */
function shortName(name: string, productName: string): string {
  if (name === productName) return '';
  const rest = name.startsWith(productName) ? name.slice(productName.length) : '';
  return /^\s*[-–—,:|/]\s*(.+)/.exec(rest)?.[1] ?? name;
}

/** Offers are variants when something tells each from the rest. */
function asVariants(offers: Offer[], productName: string): Offer[] | undefined {
  const named = offers.map((offer) => ({ ...offer, name: shortName(offer.name ?? '', productName) }));
  const label = ({ options = {} }: Offer): string => Object.values(options).join(' / ');
  const key = [({ sku }: Offer) => sku, ({ id }: Offer) => id, label, ({ name }: Offer) => name].find(
    (keyOf) => named.every(keyOf) && new Set(named.map(keyOf)).size === named.length,
  );
  return (
    key && named.map((offer) => ({ ...offer, id: key(offer), name: label(offer) || offer.name || offer.sku }))
  );
}

function offersOf(product: Thing, members: Thing[], follow: Follow, rules: ReadRules): Offer[] {
  const name = textAt(product, 'name');
  // A range says nothing of any one variant's price.
  const inherited = follow(product.offers).filter((offer) => offer.price && !offer.highPrice);
  const variants = members.map((variant): Offer => {
    const offer = asOneOffer(readOffers({ offers: inherited, ...variant }, follow, rules), rules);
    return {
      ...offer,
      name: textAt(variant, 'name'),
      sku: textAt(variant, 'sku') || offer.sku,
      id: textAt(variant, 'productID', 'gtin', 'gtin13') || offer.id,
      imageUrl: imageOf(variant, follow),
      options: optionsOf(variant, product, follow),
    };
  });
  const offers = variants.some(({ price }) => price !== undefined)
    ? variants
    : readOffers(product, follow, rules);
  return (offers.length > 1 && asVariants(offers, name)) || [asOneOffer(offers, rules)];
}

export function readSchemaProduct(product: Thing, follow: Follow, rules: ReadRules): Reading {
  const listed = follow(product.hasVariant);
  const variants = listed.filter((variant) => variant.offers ?? variant.sku ?? variant.name);
  const lone = variants.length === 1 ? variants[0] : undefined;
  // Where variants have pages of their own, each page is a product, and so cannot take the group's id.
  const isSplit = variants.length < listed.length || Boolean(lone?.isVariantOf ?? lone?.inProductGroupWithID);
  const shared = { ...variants[0], ...product, ...(isSplit && lone) };
  const [brand] = follow(shared.brand);
  const category = textAt(shared, 'category');
  const links = [product, ...variants].flatMap((thing) => [thing, ...follow(thing.offers)]);
  return {
    name: textAt(shared, 'name'),
    ...(!isSplit && {
      sku: textAt(product, 'sku'),
      groupId: textAt(product, 'productGroupID'),
      productId: textAt(product, 'productID'),
    }),
    description: textAt(shared, 'description'),
    imageUrl: imageOf(shared, follow),
    categoryPath: /^(?:https?:|\d+$)/.test(category) ? [] : categoryPathOf(category),
    metadata: { brand: brand ? textAt(brand, 'name') : textAt(shared, 'brand') },
    addresses: [...links.map((thing) => textAt(thing, 'url')), textAt(product, '@id')].filter((address) =>
      /^https?:|^\/|\.html?$/.test(address),
    ),
    offers: offersOf(product, variants, follow, rules),
  };
}

/** The categories between the home page and the product. */
export function breadcrumbsOf(things: Thing[], follow: Follow, productName: string): string[] {
  const trail = things.find((thing) => isA(thing, 'breadcrumblist'));
  return follow(trail?.itemListElement)
    .toSorted((a, b) => Number(textAt(a, 'position')) - Number(textAt(b, 'position')))
    .flatMap((crumb) => {
      const [item = {}] = follow(crumb.item);
      const name = textAt(crumb, 'name') || textAt(item, 'name');
      const address = textAt(item, '@id', 'url') || textAt(crumb, 'item');
      const isHome = /^(?:https?:\/\/[^/]+\/?|\/)$/.test(address) || nameKey(name) === 'home';
      return !name || isHome || nameKey(name) === nameKey(productName) ? [] : name;
    });
}
