// A UCP checkout names an item by one id, so a variant's id holds its product's: `shirt~red-m`.
import { type CartItem, idSchema } from '../pricing/cart';

export type ItemKey = Pick<CartItem, 'productId' | 'variantId'>;

const escape = (id: string): string => id.replaceAll('%', '%25').replaceAll('~', '%7E');
const unescape = (id: string): string => id.replaceAll('%7E', '~').replaceAll('%25', '%');

/** A product with no variants is its own only variant. */
export function itemIdOf({ productId, variantId }: ItemKey): string {
  return variantId === undefined ? escape(productId) : `${escape(productId)}~${escape(variantId)}`;
}

/** Undefined if no product could have this id. */
export function parseItemId(id: string): ItemKey | undefined {
  const parts = id.split('~').map(unescape);
  const [productId = '', variantId] = parts;
  const isValid = parts.length <= 2 && parts.every((part) => idSchema.safeParse(part).success);
  return isValid ? { productId, variantId } : undefined;
}
