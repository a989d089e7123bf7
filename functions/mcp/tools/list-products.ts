import * as z from 'zod';
import { type Product, productSchema } from '../../catalog/product';
import type { Budget } from '../../catalog/search/budget';
import { type Filter, FILTERS, MAX_QUERY_LENGTH, type ProductPage, SORTS } from '../../catalog/search/query';
import { firstThatFit, jsonBytes, shortenProduct } from '../../catalog/shorten';
import { countSearch } from '../../insight/searches';
import { isoTime } from '../../platform/clock';
import { ShopError } from '../../platform/errors';
import { freeText } from '../../platform/free-text';
import { formatMoney } from '../../platform/money';
import { viewField } from '../shared-fields';
import { defineTool, READS_THE_SHOP } from '../tool';

/** The widget asks getProduct for a product that `productsById` leaves out. */
const MAX_META_BYTES = { product: 32 * 1024, all: 192 * 1024 };

const EMPTIED_BY: Record<Filter, string> = {
  searchQuery: 'No product has these words.',
  category: 'None is in that category.',
  subcategory: 'None is in that subcategory.',
  inStock: 'The inStock filter left none.',
  minPrice: 'All cost less than the minimum price (minPrice).',
  maxPrice: 'All cost more than the maximum price (maxPrice).',
};

const listedProductSchema = productSchema
  .pick({ id: true, name: true, price: true, currency: true, imageUrl: true, category: true, inStock: true })
  .extend({
    price: z.int().describe('Minor units; the lowest that can be ordered.'),
    hasVariants: z.literal(true).optional().describe('Call getProduct to choose one.'),
    weakMatch: z.literal(true).optional().describe('Fits only part of the query.'),
  });

function productLine({ id, name, price, currency, inStock, variants }: Product, isWeak: boolean): string {
  const from = variants.some((variant) => variant.price > price) ? 'from ' : '';
  const notes = [
    `id ${id}`,
    variants.length > 0 && `${variants.length} variants`,
    !inStock && 'sold out',
    isWeak && 'weak match',
  ];
  return `- ${name}: ${from}${formatMoney(price, currency)} (${notes.filter(Boolean).join(', ')})`;
}

function budgetLine({ minPrice, maxPrice }: Budget, currency: string): string {
  const limits = [
    minPrice !== undefined && `from ${formatMoney(minPrice, currency)}`,
    maxPrice !== undefined && `up to ${formatMoney(maxPrice, currency)}`,
  ];
  return `Budget applied: ${limits.filter(Boolean).join(' ')}.`;
}

function emptyLine({ emptiedBy, suggestedCategories }: ProductPage): string {
  const suggestion =
    suggestedCategories.length > 0 && `Categories to try: ${suggestedCategories.join(', ')}.`;
  return ['No products matched.', emptiedBy && EMPTIED_BY[emptiedBy], suggestion].filter(Boolean).join(' ');
}

function productsById(products: Product[]): Record<string, Product> {
  const small = products.filter(
    (product) => product.variants.length === 0 || jsonBytes(product) <= MAX_META_BYTES.product,
  );
  return Object.fromEntries(firstThatFit(small, MAX_META_BYTES.all).map((product) => [product.id, product]));
}

export const listProducts = defineTool({
  name: 'listProducts',
  title: 'Find products',
  description:
    "Use this when the buyer wants to search or browse the shop. Search with a few product words in the catalog's language; typos are repaired, and a budget such as 'under 500' is applied. The widget shows the results.",
  input: z.strictObject({
    searchQuery: freeText(MAX_QUERY_LENGTH)
      .optional()
      .describe('Product words, or a SKU. Leave out to browse.'),
    category: freeText(MAX_QUERY_LENGTH).optional(),
    subcategory: freeText(MAX_QUERY_LENGTH).optional(),
    inStock: z.boolean().optional(),
    minPrice: z.int().min(0).optional().describe('Minor units.'),
    maxPrice: z.int().min(0).optional().describe('Minor units.'),
    sort: z.enum(SORTS).optional(),
    page: z.int().min(0).max(10_000).default(0),
    limit: z.int().min(1).max(50).default(20),
  }),
  output: z.object({
    view: viewField('catalog'),
    products: z.array(listedProductSchema),
    pagination: z.object({ page: z.int(), limit: z.int(), hasMore: z.boolean(), count: z.int() }),
    correctedQuery: z.string().optional().describe('What was searched for, after repairing a typo.'),
    budget: z
      .object({ minPrice: z.int().optional(), maxPrice: z.int().optional(), searchQuery: z.string() })
      .optional()
      .describe('Price limits read from the query and applied, and the words left.'),
    emptiedBy: z.enum(FILTERS).optional().describe('The filter that left nothing.'),
    suggestedCategories: z.array(z.string()).optional().describe('When nothing matched.'),
  }),
  annotations: READS_THE_SHOP,
  invoking: 'Searching the shop…',
  invoked: 'Searched the shop',

  async run(context, query) {
    const { catalogReader, merchant } = context;
    if ((query.minPrice ?? 0) > (query.maxPrice ?? Infinity)) {
      throw new ShopError('INVALID_INPUT', '"minPrice" must not be above "maxPrice".', { field: 'minPrice' });
    }
    const page = await catalogReader.list(merchant, query);
    const { weakIds, hasMore, categories, suggestedCategories, budget, lastSyncedAt } = page;
    if (query.searchQuery && query.page === 0) {
      const words = budget?.searchQuery ?? query.searchQuery;
      await countSearch(context, merchant.merchantKey, page.emptiedBy === 'searchQuery' ? words : undefined);
    }
    const products = page.products.map(shortenProduct);
    const lines = products.map((product) => productLine(product, weakIds.includes(product.id)));
    if (hasMore) lines.push(`More are on page ${query.page + 1}.`);
    if (lines.length === 0) lines.push(emptyLine(page));
    if (budget) lines.unshift(budgetLine(budget, merchant.currency));
    return {
      data: {
        products: products.map((product) => ({
          ...product,
          hasVariants: product.variants.length > 0 || undefined,
          weakMatch: weakIds.includes(product.id) || undefined,
        })),
        pagination: { page: query.page, limit: query.limit, hasMore, count: products.length },
        correctedQuery: page.correctedQuery,
        budget,
        emptiedBy: page.emptiedBy,
        suggestedCategories: suggestedCategories.length > 0 ? suggestedCategories : undefined,
      },
      text: lines.join('\n'),
      meta: {
        productsById: productsById(products),
        lastSyncedAt: lastSyncedAt === undefined ? null : isoTime(lastSyncedAt),
        categories,
      },
    };
  },
});
