import { type CatalogProduct, productAt } from '../../catalog/product';
import { lackedWords } from '../../catalog/search/negation';
import { MAX_FIELD_TERMS } from '../../catalog/search/occurrences';
import { listedPrice } from '../../catalog/search/query';
import {
  categoryTermOf,
  clausesOf,
  codeTermOf,
  isStopWord,
  labelKey,
  signedTermOf,
  signedWordsOf,
  subjectLengthOf,
} from '../../catalog/search/text';

const MAX_FIELD_CHARACTERS = 1000;
const MAX_SORT_KEY_LENGTH = 80;
/** Often only a handle, such as "campus-mens-jacket", says whom a product is for. Its other words may be stale. */
const AUDIENCE = /(?<![a-z])(?:(?:wo)?men|boy|girl|kid)s?(?![a-z])/gi;

export interface SearchDocument {
  /** Terms, in the order of `FIELDS`. */
  fields: string[][];
  subjectLength: number;
  sortKey: string;
}

export function documentOf(product: CatalogProduct, termOf: (word: string) => string): SearchDocument {
  const { id, sku, name, category, subcategory, description, variants, metadata } = product;
  const labels = [name, `${category}, ${subcategory}`, detailsOf(product)].map((text) =>
    text.slice(0, MAX_FIELD_CHARACTERS),
  );
  const signedWords = labels.flatMap(signedWordsOf);
  // "Pro+" is also typed as "pro plus".
  if (signedWordsOf(labels[0] ?? '').some((word) => /[^+]\+$/.test(word))) labels[2] += ', plus';
  const texts = [...labels, description.slice(0, MAX_FIELD_CHARACTERS)].map(clausesOf);
  const [nameWords = [], ...otherWords] = texts.map((clauses) => clauses.flat());
  otherWords.push(texts.flat().flatMap(lackedWords));
  const worded = [nameWords, ...otherWords.map((words) => words.filter((word) => !isStopWord(word)))];
  const codes = [id, sku, metadata.barcode, ...variants.map((variant) => variant.sku)].flatMap(
    (code) => code || [],
  );
  const oneWordCategories = [category, subcategory].flatMap((label) => {
    const words = clausesOf(label).flat();
    return words.length === 1 ? words.map(categoryTermOf) : [];
  });
  return {
    fields: [
      ...worded.map((words) => words.slice(0, MAX_FIELD_TERMS).map(termOf)),
      [
        ...new Set([
          ...oneWordCategories,
          ...signedWords.map(signedTermOf),
          ...codes.flatMap((code) => codeTermOf(code) ?? []),
        ]),
      ],
    ],
    subjectLength: Math.min(subjectLengthOf(nameWords), MAX_FIELD_TERMS),
    // Padding puts "Size 9" before "Size 10".
    sortKey: labelKey(name)
      .replace(/\d+/g, (digits) => digits.padStart(6, '0'))
      .slice(0, MAX_SORT_KEY_LENGTH),
  };
}

function detailsOf({ id, metadata, unit, variants, sku = '' }: CatalogProduct): string {
  const facts = Object.values(metadata).filter((value) => !/^https?:\/\//.test(value));
  const options = variants.flatMap(({ name, options }) => (options ? Object.values(options) : name));
  // The shortest first, so that one long value cannot push the brand past the limit.
  const details = [...new Set([...facts, ...(id.match(AUDIENCE) ?? []), unit, sku, ...options])].sort(
    (a, b) => a.length - b.length,
  );
  return [...details, ...variants.flatMap((variant) => variant.sku ?? [])].join(', ');
}

/** The price from the beginning of time, and each moment at which a sale may change it. */
export function priceTimeline(product: CatalogProduct): { first: number; changes: [number, number][] } {
  const moments = [product, ...product.variants].flatMap(({ sale }) => [sale?.startsAt, sale?.endsAt]);
  return {
    first: listedPrice(productAt(product, -Infinity)),
    changes: [...new Set(moments)].flatMap((at) =>
      at === undefined ? [] : [[at, listedPrice(productAt(product, at))]],
    ),
  };
}
