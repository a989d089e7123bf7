import { InputError } from '../../../../platform/errors';
import { isRecord, type PlainRecord } from '../../../../platform/json';
import { listOf, recordsOf, textOf } from '../../../mapping/values';

/** A schema.org item, from JSON-LD or microdata. */
export type Thing = PlainRecord;

/** Gives the items that a property holds or refers to by `@id`. */
export type Follow = (value: unknown) => Thing[];

const PRODUCT_TYPES = ['product', 'productgroup', 'productmodel', 'individualproduct', 'someproducts'];
/** Only these lead from a page to its subject. Lists, `isRelatedTo` and the like lead to other products. */
const SUBJECT_PROPERTIES = ['@graph', 'mainEntity', 'mainEntityOfPage', 'object', 'breadcrumb'];
const MAX_THINGS = 2000;
const MAX_FOLLOWED = 200_000;

/** References and nesting can multiply a small page's work without end, so it is counted. */
export function workLimit(most: number): (amount: number) => void {
  return (amount) => {
    if ((most -= amount) < 0) throw new InputError('The structured data is too intricate to read.');
  };
}

/** "https://schema.org/InStock" and "schema:InStock" are both "instock". */
export function termOf(value: unknown): string {
  const text = textOf(isRecord(value) ? (value['@id'] ?? value) : value);
  return (text.replace(/\/$/, '').split(/[/:#]/).at(-1) ?? '').toLowerCase();
}

export function isA(thing: Thing, ...types: string[]): boolean {
  return listOf(thing['@type']).some((type) => types.includes(termOf(type)));
}

/** JSON-LD may wrap any value as `{"@value": …}`. */
export function valueOf(value: unknown): unknown {
  const [first] = listOf(value);
  return isRecord(first) && '@value' in first ? first['@value'] : first;
}

export function textAt(thing: Thing, ...properties: string[]): string {
  return properties.map((property) => textOf(valueOf(thing[property]))).find(Boolean) ?? '';
}

/** The items that a page states outright, with those that share an `@id` joined. */
export function openGraph(roots: unknown[]): { things: Thing[]; follow: Follow } {
  const found = recordsOf(roots.flat());
  for (const thing of found) {
    if (found.length > MAX_THINGS) break;
    for (const property of SUBJECT_PROPERTIES) found.push(...recordsOf(thing[property]).slice(0, MAX_THINGS));
  }
  const byId = new Map<unknown, Thing>();
  for (const thing of found.slice(0, MAX_THINGS)) {
    const earlier = byId.get(thing['@id']);
    // Some themes give every product on a page the same `@id`.
    const isOtherProduct = earlier?.offers !== undefined && thing.offers !== undefined;
    const key = isOtherProduct ? thing : (thing['@id'] ?? thing);
    byId.set(key, { ...thing, ...byId.get(key) });
  }
  const spend = workLimit(MAX_FOLLOWED);
  const follow: Follow = (value) => {
    const values = listOf(value).flat();
    spend(values.length);
    return values.flatMap((each) =>
      recordsOf(isRecord(each) ? { ...byId.get(each['@id']), ...each } : byId.get(each)),
    );
  };
  return { things: [...byId.values()], follow };
}

/** Some shops repeat the product once per size, with one name and address and a SKU each. */
function joinSizes(products: Thing[], follow: Follow): Thing[] {
  const families = new Map<unknown, Thing[]>();
  for (const product of products) {
    const address = textAt(product, 'url') || textAt(follow(product.offers)[0] ?? {}, 'url');
    const name = product.offers && textAt(product, 'sku') && address && textAt(product, 'name');
    const key = name ? `${name} ${address.replace(/[?#].*/, '')}` : product;
    families.set(key, [...(families.get(key) ?? []), product]);
  }
  return [...families.values()].flatMap((family) =>
    new Set(family.map((product) => textAt(product, 'sku'))).size > 1 ? [{ hasVariant: family }] : family,
  );
}

/** Each product, with the variants that point back at it moved into its `hasVariant`. */
export function productsAmong(things: Thing[], follow: Follow): Thing[] {
  const offered = things
    .filter((thing) => isA(thing, 'offer'))
    .flatMap((offer) => follow(offer.itemOffered).map((item): Thing => ({ ...item, offers: offer })));
  const products = [...things, ...offered].filter(
    (thing) => isA(thing, ...PRODUCT_TYPES) || (isA(thing, 'book') && thing.offers),
  );
  const groups = products.filter((thing) => thing.hasVariant ?? isA(thing, 'productgroup'));
  const members = new Map(groups.map((group) => [group, follow(group.hasVariant)]));
  const named = new Set([...members.values()].flat().map((variant) => variant['@id']));
  const groupIdOf = (thing: Thing): string => textAt(thing, 'productGroupID', '@id');

  const ungrouped = products.filter((product) => {
    if (members.has(product) || (product['@id'] && named.has(product['@id']))) return false;
    const [parent] = follow(product.isVariantOf);
    const groupId = textAt(product, 'inProductGroupWithID') || (parent && groupIdOf(parent));
    let group = groupId ? groups.find((each) => groupIdOf(each) === groupId) : undefined;
    if (!group && groupId && parent?.name) groups.push((group = parent));
    if (group) members.set(group, [...(members.get(group) ?? []), product]);
    return !group;
  });
  return [
    ...groups.map((group) => ({ ...group, hasVariant: members.get(group) })),
    ...joinSizes(ungrouped, follow),
  ];
}
