import * as z from 'zod';
import { type Product, type TaxAndWeight, taxAndWeightOf } from '../catalog/product';
import { sum } from '../platform/collections';
import { ShopError } from '../platform/errors';

export const MAX_CART_LINES = 50;
export const MAX_QUANTITY = 999;

export const idSchema = z.string().min(1).max(255);

export const cartSchema = z
  .array(
    z.strictObject({
      productId: idSchema,
      variantId: idSchema.optional().describe('Needed when the product has variants.'),
      quantity: z.int().min(1).max(MAX_QUANTITY),
    }),
  )
  .min(1)
  .max(MAX_CART_LINES);

export type Cart = z.output<typeof cartSchema>;
export type CartItem = Cart[number];

export interface ChosenItem extends CartItem, TaxAndWeight {
  product: Product;
  variantName?: string;
  sku?: string;
  unitPrice: number;
}

/** One line per product and variant, so that stock is checked against the whole quantity. */
export function mergeLines(cart: Cart): Cart {
  const lines = new Map<string, CartItem>();
  for (const item of cart) {
    const key = JSON.stringify([item.productId, item.variantId]);
    lines.set(key, { ...item, quantity: item.quantity + (lines.get(key)?.quantity ?? 0) });
  }
  return [...lines.values()];
}

/** Variants with no count of their own share the product's, so the cart's earlier lines may have taken from it. */
function sharedStockLeft({ id, variants, stockQuantity = Infinity }: Product, earlier: Cart): number {
  const isShared = ({ productId, variantId }: CartItem): boolean =>
    productId === id && variants.find((variant) => variant.id === variantId)?.stockQuantity === undefined;
  return stockQuantity - sum(earlier.filter(isShared).map(({ quantity }) => quantity));
}

function choose(item: CartItem, product: Product | undefined, field: string, earlier: Cart): ChosenItem {
  if (!product) {
    throw new ShopError(
      'PRODUCT_NOT_FOUND',
      'An item in the cart is not sold here any more, so please search for it again.',
      { field },
    );
  }
  const variant = product.variants.find(({ id }) => id === item.variantId);
  if (item.variantId !== undefined && !variant) {
    throw new ShopError(
      'PRODUCT_NOT_FOUND',
      `"${product.name}" does not come in that option, so please choose again.`,
      { field },
    );
  }
  if (!variant && product.variants.length > 0) {
    throw new ShopError(
      'INVALID_INPUT',
      `"${product.name}" comes in several options, so please choose one (variantId).`,
      { field },
    );
  }
  if (item.quantity > MAX_QUANTITY) {
    throw new ShopError('INVALID_INPUT', `One order can hold at most ${MAX_QUANTITY} of "${product.name}".`, {
      field,
    });
  }

  const { inStock, price, sku } = variant ?? product;
  const stockQuantity = variant?.stockQuantity ?? sharedStockLeft(product, earlier);
  const label = variant ? `"${product.name}" (${variant.name})` : `"${product.name}"`;
  if (!inStock || stockQuantity <= 0) {
    throw new ShopError('PRODUCT_OUT_OF_STOCK', `${label} is sold out, so please choose something else.`, {
      field,
    });
  }
  if (item.quantity > stockQuantity) {
    throw new ShopError(
      'PRODUCT_OUT_OF_STOCK',
      `Only ${stockQuantity} of ${label} left, so please lower the quantity.`,
      { field },
    );
  }
  return {
    ...item,
    product,
    variantName: variant?.name ?? product.variantName,
    sku: sku ?? product.sku,
    unitPrice: price,
    ...taxAndWeightOf(product, variant),
  };
}

/** Finds each line's price in the products, and refuses what cannot be ordered. */
export function chooseItems(cart: Cart, products: Map<string, Product>): ChosenItem[] {
  return mergeLines(cart).map((item, position, lines) => {
    const index = cart.findIndex(
      ({ productId, variantId }) => productId === item.productId && variantId === item.variantId,
    );
    return choose(item, products.get(item.productId), `items.${index}`, lines.slice(0, position));
  });
}
