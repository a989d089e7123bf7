import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPath } from './feeds';

const folder = join(import.meta.dirname, '../../../shared/cases/catalog');
const isPresent = existsSync(folder);
const cases = isPresent ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : {};

(isPresent ? describe : describe.skip)('files that other importers misread', () => {
  test('are all there', () => expect(Object.keys(cases).length).toBeGreaterThan(20));

  for (const [name, { currency, products, mayRefuse, refusalNames = '' }] of Object.entries(cases)) {
    test(name, async () => {
      const result = await readPath(join(folder, name), { currency }).catch((error) => error);
      if (result instanceof Error || !products) {
        expect([result.name, mayRefuse]).toEqual(['InputError', true]);
        for (const column of refusalNames.match(/"[^"]+"/g) ?? []) expect(result.message).toContain(column);
        return;
      }
      const sold = result.products.map((product) => ({ ...product, variants: product.variants.length }));
      // Where the file may be refused, so may one of its rows.
      const isSold = ({ name }) => !mayRefuse || sold.some((product) => product.name === name);
      expect(sold).toMatchObject(products.filter(isSold));
      expect(sold.length + result.skipped.length).toBeGreaterThanOrEqual(products.length);
      expect(new Set(sold.map(({ id }) => id)).size).toBe(sold.length);
    });
  }
});
