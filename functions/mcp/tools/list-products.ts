import * as z from 'zod';
import { type Product, productSchema } from '../../catalog/product';
import { SORTS } from '../../catalog/search/query';
import { isoTime } from '../../platform/clock';
import { ShopError } from '../../platform/errors';
import { freeText } from '../../platform/free-text';
import { formatMoney } from '../../platform/money';
import { defineTool, READS_THE_SHOP } from '../tool';

const listedProductSchema = productSchema
  .pick({ id: true, name: true, price: true, currency: true, imageUrl: true, category: true, inStock: true })
  .extend({ hasVariants: z.literal(true).optional().describe('Call getProduct to choose one.') });

function productLine({ id, name, price, currency, inStock, variants }: Product): string {
  const from = variants.some((variant) => variant.price !== price) ? 'from ' : '';
  const notes = [`id ${id}`, variants.length > 0 && `${variants.length} variants`, !inStock && 'sold out'];
  return `- ${name}: ${from}${formatMoney(price, currency)} (${notes.filter(Boolean).join(', ')})`;
}

export const listProducts = defineTool({
  name: 'listProducts',
  title: 'Find products',
  description:
    "Use this when the buyer wants to search or browse the shop. Search with a few product words in the catalog's language; typos are repaired. The widget shows the results.",
  input: z.strictObject({
    searchQuery: freeText(200).optional().describe('Product words, or a SKU. Leave out to browse.'),
    category: freeText(200).optional(),
    subcategory: freeText(200).optional(),
    inStock: z.boolean().optional(),
    minPrice: z.int().min(0).optional().describe('Minor units.'),
    maxPrice: z.int().min(0).optional().describe('Minor units.'),
    sort: z.enum(SORTS).optional(),
    page: z.int().min(0).max(10_000).default(0),
    limit: z.int().min(1).max(50).default(20),
  }),
  output: z.object({
    products: z.array(listedProductSchema),
    pagination: z.object({ page: z.int(), limit: z.int(), hasMore: z.boolean(), count: z.int() }),
    correctedQuery: z.string().optional().describe('What was searched for, after repairing a typo.'),
    suggestedCategories: z.array(z.string()).optional().describe('When nothing matched.'),
  }),
  annotations: READS_THE_SHOP,
  invoking: 'Searching the shop…',
  invoked: 'Searched the shop',

  async run({ catalogReader, merchant }, query) {
    if ((query.minPrice ?? 0) > (query.maxPrice ?? Infinity)) {
      throw new ShopError('INVALID_INPUT', '"minPrice" must not be above "maxPrice".', { field: 'minPrice' });
    }
    const { products, hasMore, categories, suggestedCategories, correctedQuery, lastSyncedAt } =
      await catalogReader.list(merchant, query);
    const suggestion =
      suggestedCategories.length > 0 ? ` Categories to try: ${suggestedCategories.join(', ')}.` : '';
    const lines = [...products.map(productLine), ...(hasMore ? [`More are on page ${query.page + 1}.`] : [])];
    return {
      data: {
        products: products.map((product) => ({
          ...product,
          hasVariants: product.variants.length > 0 || undefined,
        })),
        pagination: { page: query.page, limit: query.limit, hasMore, count: products.length },
        correctedQuery,
        suggestedCategories: suggestion ? suggestedCategories : undefined,
      },
      text: lines.join('\n') || `No products matched.${suggestion}`,
      meta: {
        productsById: Object.fromEntries(products.map((product) => [product.id, product])),
        lastSyncedAt: lastSyncedAt === undefined ? null : isoTime(lastSyncedAt),
        categories,
      },
    };
  },
});
