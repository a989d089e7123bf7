import * as z from 'zod';
import { productAt, productSchema } from '../../catalog/product';
import { readProducts } from '../../catalog/store';
import { ShopError } from '../../platform/errors';
import { formatMoney } from '../../platform/money';
import { idSchema } from '../../pricing/cart';
import { defineTool, READS_THE_SHOP } from '../tool';

export const getProduct = defineTool({
  name: 'getProduct',
  title: 'Show a product',
  description:
    "Use this for one product's description, stock and variants, and before ordering one that has variants.",
  input: z.strictObject({ productId: idSchema.describe('From listProducts.') }),
  output: z.object({ product: productSchema }),
  annotations: READS_THE_SHOP,
  invoking: 'Opening the product…',
  invoked: 'Opened the product',

  async run({ products, clock, merchant }, { productId }) {
    const stored = (await readProducts(products, clock, merchant.merchantKey, [productId])).get(productId);
    if (!stored)
      throw new ShopError(
        'PRODUCT_NOT_FOUND',
        'This shop has no such product, so please search for it again.',
      );

    const product = productAt(stored, clock.now());
    const offer = ({ name, price, inStock }: { name: string; price: number; inStock: boolean }): string =>
      `${name}: ${formatMoney(price, product.currency)}, ${inStock ? 'in stock' : 'sold out'}`;
    const variants = product.variants.map((variant) => `- ${offer(variant)} (variantId ${variant.id})`);
    return {
      data: { product },
      text: [
        `${offer(product)} (id ${product.id})`,
        product.variantName,
        product.unit,
        product.description,
        ...variants,
      ]
        .filter(Boolean)
        .join('\n'),
    };
  },
});
