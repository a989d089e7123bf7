import type { CatalogProduct } from '../../catalog/product';
import { romanize, soundKeyOf } from '../../catalog/search/devanagari';
import {
  ATTRIBUTE_TYPES,
  type AttributeName,
  type Attributes,
  type Contents,
  FIELDS,
  listOf,
  type Tables,
} from '../../catalog/search/format';
import { MAX_NUMBERED_PRODUCTS } from '../../catalog/search/occurrences';
import { labelKey } from '../../catalog/search/text';
import { mapValues } from '../../platform/collections';
import { documentOf, priceTimeline } from './document';
import { createInvertedIndex, tooMuchText } from './inverted-index';
import { createVocabulary } from './vocabulary';

const compareText = (a = '', b = ''): number => (a < b ? -1 : Number(a > b));

export async function buildSearchFile(products: AsyncIterable<CatalogProduct>): Promise<Contents> {
  const vocabulary = createVocabulary();
  const index = createInvertedIndex();
  const ids: string[] = [];
  const sortKeys: string[] = [];
  const shelves: Tables['shelves'] = [];
  const priceChanges: Tables['priceChanges'] = [];
  const shelfNumbers = new Map<string, number>();
  const pathNumbers = new Map<string, number>();
  const values: Record<AttributeName, number[]> = mapValues(ATTRIBUTE_TYPES, () => []);

  function shelfOf({ category, subcategory }: CatalogProduct): number {
    const label = `${category}\0${subcategory}`;
    if (!shelfNumbers.has(label))
      shelfNumbers.set(label, shelves.push([labelKey(category), labelKey(subcategory), category]) - 1);
    return shelfNumbers.get(label) ?? 0;
  }

  for await (const product of products) {
    const number = ids.push(product.id) - 1;
    if (number === MAX_NUMBERED_PRODUCTS) throw tooMuchText();
    const { fields, subjectLength, sortKey } = documentOf(product, vocabulary.termOf);
    const { first, changes } = priceTimeline(product);
    index.add(fields);
    sortKeys.push(sortKey);
    for (const [at, price] of changes) priceChanges.push([at, number, price]);
    values.price.push(first);
    values.inStock.push(Number(product.inStock));
    values.shelf.push(shelfOf(product));
    const path = [product.category, product.subcategory, product.metadata.categoryPath].join('\0');
    if (!pathNumbers.has(path)) pathNumbers.set(path, pathNumbers.size);
    values.categoryPath.push(pathNumbers.get(path) ?? 0);
    values.nameLength.push(fields[FIELDS.name]?.length ?? 0);
    values.subjectLength.push(subjectLength);
    values.nameRank.push(0);
  }

  [...ids.keys()]
    .sort((a, b) => compareText(sortKeys[a], sortKeys[b]) || compareText(ids[a], ids[b]))
    .forEach((number, rank) => (values.nameRank[number] = rank));
  const romanized = await romanize(vocabulary.words());
  return {
    attributes: mapValues(ATTRIBUTE_TYPES, (Type, name) => new Type(values[name])) as Attributes,
    lists: { ids: listOf(ids.map((id) => JSON.stringify(id))), ...index.finish() },
    tables: {
      spellings: vocabulary.spellings,
      shelves: () => shelves,
      priceChanges: () => priceChanges.sort(([a], [b]) => a - b),
      devanagari: () => [...romanized].map(([word, iast]) => [soundKeyOf(iast), word, iast]),
    },
  };
}
