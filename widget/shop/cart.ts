import type { BillLine } from '../../functions/pricing/bill';
import { changeCart, type Item, type Product, type Shop, type State, type Variant } from './state';

// The server's limits.
const MAX_LINES = 50;
export const MAX_QUANTITY = 999;

type Choice = Omit<Item, 'quantity'>;

const isSame = (a: Choice, b: Choice): boolean => a.productId === b.productId && a.variantId === b.variantId;

export const quantityOf = (items: Item[], choice: Choice): number =>
  items.reduce((sum, item) => sum + (isSame(item, choice) ? item.quantity : 0), 0);

export const countOf = (items: Item[]): number => items.reduce((sum, { quantity }) => sum + quantity, 0);

/** A cart from a bill's lines or the model's arguments: bare, and with each choice once. */
export function itemsOf(lines: Item[]): Item[] {
  return lines
    .filter((line, index) => lines.findIndex((other) => isSame(other, line)) === index)
    .map((line) => ({
      productId: line.productId,
      variantId: line.variantId,
      quantity: quantityOf(lines, line),
    }));
}

export function without(items: Item[], bought: Item[]): Item[] {
  return items
    .map((item) => ({ ...item, quantity: item.quantity - quantityOf(bought, item) }))
    .filter(({ quantity }) => quantity > 0);
}

/** The product or variant that a choice stands for, if it has been loaded. */
export function offerOf(
  { products }: State,
  { productId, variantId }: Choice,
): Product | Variant | undefined {
  const product = products.get(productId);
  return variantId === undefined ? product : product?.variants.find(({ id }) => id === variantId);
}

export function stockOf(offer?: Pick<Variant, 'inStock' | 'stockQuantity'>): number {
  return offer?.inStock === false ? 0 : Math.min(offer?.stockQuantity ?? MAX_QUANTITY, MAX_QUANTITY);
}

export const quotedLine = ({ pricing }: State, choice: Choice): BillLine | undefined =>
  pricing?.quote?.lines.find((line) => isSame(line, choice));

export function namesOf(state: State, choice: Choice): { name?: string; variantName?: string } {
  const { productId, variantId } = choice;
  const line = quotedLine(state, choice);
  const product = state.products.get(productId) ?? state.listing?.products.find(({ id }) => id === productId);
  return {
    name: line?.name ?? product?.name,
    variantName:
      line?.variantName ??
      (variantId ? offerOf(state, choice)?.name : state.products.get(productId)?.variantName),
  };
}

/** Zero removes the line. */
export function setQuantity(shop: Shop, choice: Choice, quantity: number): void {
  const { items } = shop.state.basket;
  const line = { productId: choice.productId, variantId: choice.variantId, quantity };
  const changed = quantityOf(items, choice)
    ? items.map((item) => (isSame(item, line) ? line : item))
    : [...items, line];
  if (changed.length > MAX_LINES)
    return shop.set({ notice: `A cart holds up to ${MAX_LINES} different items.` });
  shop.set({ notice: undefined });
  changeCart(shop, { items: changed.filter((item) => item.quantity > 0) });
}
