import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import type { CatalogProduct } from '../../catalog/product';
import { encode, FORMAT_VERSION, MAX_FILE_BYTES } from '../../catalog/search/format';
import { labelKey } from '../../catalog/search/text';
import type { CatalogSummary } from '../../catalog/store';
import type { Bucket } from '../../platform/bucket';
import { sum } from '../../platform/collections';
import { uploadFile } from '../../platform/objects';
import { withTempFile } from '../../platform/temp-file';
import { buildSearchFile } from './build';
import { tooMuchText } from './inverted-index';

const MAX_CATEGORIES = 50;
const MAX_IMAGE_ORIGINS = 20;
const MAX_NAME_LENGTH = 300;

type Tally = Map<string, { name: string; count: number }>;

/** Builds a merchant's search file and stores it under a new key. Readers find it once the summary is stored. */
export async function publishSearchFile(
  bucket: Bucket,
  merchantKey: string,
  products: AsyncIterable<CatalogProduct>,
): Promise<Omit<CatalogSummary, 'lastSyncedAt'>> {
  // The version in the key shows which files a later release must rebuild, without opening them.
  const searchFileKey = `search/${merchantKey}/v${FORMAT_VERSION}-${randomUUID()}.bin`;
  const categories: Tally = new Map();
  const imageOrigins: Tally = new Map();
  let productCount = 0;

  async function* counted(): AsyncGenerator<CatalogProduct> {
    for await (const product of products) {
      productCount++;
      count(categories, labelKey(product.category), product.category);
      for (const origin of imageOriginsOf(product)) count(imageOrigins, origin, origin);
      yield product;
    }
  }

  const pieces = encode(await buildSearchFile(counted()));
  if (sum(pieces.map(({ length }) => length)) > MAX_FILE_BYTES) throw tooMuchText();
  await withTempFile(async (path) => {
    await writeFile(path, pieces);
    await uploadFile(bucket, searchFileKey, path);
  });
  return {
    productCount,
    searchFileKey,
    categories: commonest(categories, MAX_CATEGORIES),
    imageOrigins: commonest(imageOrigins, MAX_IMAGE_ORIGINS).map(({ name }) => name),
  };
}

function imageOriginsOf(product: CatalogProduct): Set<string> {
  const origins = [product, ...product.variants].map(
    ({ imageUrl = '' }) => URL.parse(imageUrl)?.origin ?? '',
  );
  // A URL's host may hold ";" or "*", which mean something in a content security policy.
  return new Set(origins.filter((origin) => /^https?:\/\/[\w.:[\]-]+$/.test(origin)));
}

function count(tally: Tally, key: string, name: string): void {
  if (key === '' || name.length > MAX_NAME_LENGTH) return;
  const seen = tally.get(key) ?? { name, count: 0 };
  // Of two spellings, the same one wins whichever comes first.
  tally.set(key, { name: name < seen.name ? name : seen.name, count: seen.count + 1 });
}

function commonest(tally: Tally, limit: number): CatalogSummary['categories'] {
  return [...tally.values()].sort((a, b) => b.count - a.count || (a.name < b.name ? -1 : 1)).slice(0, limit);
}
