import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPath } from './feeds';

const shared = join(import.meta.dirname, '../../../shared');
const expectedPath = join(shared, 'samples/expected.json');
const isPresent = existsSync(expectedPath);
const expected = isPresent ? JSON.parse(readFileSync(expectedPath, 'utf8')) : { files: {} };
// Change events and a page's JSON-LD are read by other sources.
const feeds = Object.entries(expected.files).filter(
  ([name, { productCount }]) => productCount && !name.endsWith('.jsonld'),
);

// The expected count is of variation rows. This shirt's three colours each take any of three sizes.
const ANY_VALUE_VARIANTS = { 'cc-tee': { variants: 9 } };

(isPresent ? describe : describe.skip)('real exports', () => {
  for (const [name, { currency, productCount, spotChecks }] of feeds) {
    test(name, async () => {
      const { products } = await readPath(join(shared, 'samples', name), {
        currency,
        at: `${expected.asOf}T12:00Z`,
      });
      expect(new Set(products.map(({ id }) => id)).size).toBe(productCount);
      for (const { sourceKey, nameStartsWith, ...facts } of spotChecks) {
        const product = products.find(({ id }) => id === sourceKey);
        expect({ ...product, variants: product.variants.length }).toMatchObject({
          ...facts,
          ...ANY_VALUE_VARIANTS[sourceKey],
        });
        expect(product.name.startsWith(nameStartsWith ?? '')).toBe(true);
      }
      for (const { description, imageUrl } of products) {
        expect(description).not.toMatch(/<\/?(?:p|li|br)\b|&(?:amp|quot|trade);/);
        expect(imageUrl).toMatch(/^$|^https?:\/\//);
      }
    });
  }

  test('a gzipped plain table with nested categories', async () => {
    const { products, skipped } = await readPath(join(shared, 'relevance/products.csv.gz'));
    expect(products.length).toBeGreaterThan(5000);
    expect(products.filter(({ subcategory }) => subcategory).length).toBeGreaterThan(5000);
    expect(skipped).toEqual([]);
  });
});
