import * as z from 'zod';
import { productAt, productSchema } from '../../catalog/product';
import { MAX_QUERY_LENGTH } from '../../catalog/search/query';
import { shortenProduct } from '../../catalog/shorten';
import { pageOfVariants, type VariantPage } from '../../catalog/variant-page';
import { readAvailableProducts } from '../../inventory/stock';
import { ShopError } from '../../platform/errors';
import { freeText } from '../../platform/free-text';
import { formatMoney } from '../../platform/money';
import { idSchema } from '../../pricing/cart';
import { viewField } from '../shared-fields';
import { defineTool, READS_THE_SHOP } from '../tool';

function pagingLines({ total, matching, nextOffset, options }: VariantPage, shown: number): string[] {
  return [
    `Showing ${shown} of ${matching === total ? total : `the ${matching} that match, among ${total}`} variants.`,
    ...Object.entries(options).map(([name, values]) => `${name}: ${values.join(', ')}`),
    `Narrow them with variantQuery${nextOffset === undefined ? '' : `, or go on with variantOffset ${nextOffset}`}.`,
  ];
}

export const getProduct = defineTool({
  name: 'getProduct',
  title: 'Show a product',
  description:
    "Use this for one product's description, stock and variants, and before ordering one that has variants.",
  input: z.strictObject({
    productId: idSchema.describe('From listProducts.'),
    variantQuery: freeText(MAX_QUERY_LENGTH)
      .optional()
      .describe('Option values, such as "red XL", or a SKU.'),
    variantOffset: z.int().min(0).default(0),
    variantLimit: z.int().min(1).max(500).default(100),
  }),
  output: z.object({
    view: viewField('product'),
    product: productSchema,
    variantPage: z
      .object({
        total: z.int(),
        matching: z.int(),
        nextOffset: z.int().optional(),
        options: z.record(z.string(), z.array(z.string())),
      })
      .optional()
      .describe('Set when variants are left out. Ask again with variantQuery or variantOffset.'),
  }),
  annotations: READS_THE_SHOP,
  invoking: 'Opening the product…',
  invoked: 'Opened the product',

  async run({ products, clock, merchant }, { productId, ...variantQuery }) {
    const stored = (await readAvailableProducts({ products, clock }, merchant.merchantKey, [productId])).get(
      productId,
    );
    if (!stored)
      throw new ShopError(
        'PRODUCT_NOT_FOUND',
        'This shop has no such product, so please search for it again.',
      );

    const whole = productAt(stored, clock.now());
    const { variants, variantPage } = pageOfVariants(whole.variants, variantQuery);
    const product = { ...shortenProduct(whole), variants };
    const offer = ({ name, price, inStock }: { name: string; price: number; inStock: boolean }): string =>
      `${name}: ${formatMoney(price, product.currency)}, ${inStock ? 'in stock' : 'sold out'}`;
    const lines = [
      `${offer(product)} (id ${product.id})`,
      product.variantName,
      product.unit,
      product.description,
      ...variants.map((variant) => `- ${offer(variant)} (variantId ${variant.id})`),
      ...(variantPage ? pagingLines(variantPage, variants.length) : []),
    ];
    return { data: { product, variantPage }, text: lines.filter(Boolean).join('\n') };
  },
});
