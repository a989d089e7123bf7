// The quantities, code and delivery option, which travel with the form of either step.
import { tryCode } from '../../checkout/discount-code';
import { saveCart } from '../../checkout/start-checkout';
import type { Checkout } from '../../checkout/store';
import { ShopError } from '../../platform/errors';
import { sha256 } from '../../platform/hash';
import { MAX_QUANTITY } from '../../pricing/cart';
import type { Errors, Visit } from './visit';

const MAX_CODE_LENGTH = 100;

/** Tells whether a form's quantities are for the lines that the cart has now. */
export const cartStamp = ({ items }: Checkout): string =>
  sha256(JSON.stringify(items.map((item) => [item.productId, item.variantId, item.quantity]))).slice(0, 16);

export const postedQuantity = (
  form: URLSearchParams | undefined,
  checkout: Checkout,
  index: number,
): string =>
  (form?.get('shownCart') === cartStamp(checkout) ? form.get(`items.${index}`) : null) ??
  String(checkout.items[index]?.quantity);

async function readCode(
  { context, checkout }: Visit,
  form: URLSearchParams,
): Promise<{ code?: string; error?: string }> {
  const typed = form.get('discountCode')?.trim();
  // A code that was added in the chat since the page was opened stays.
  if (typed === undefined || typed === (form.get('shownCode') ?? '')) return { code: checkout.discountCode };
  if (typed.length > MAX_CODE_LENGTH) return { error: `Use at most ${MAX_CODE_LENGTH} characters.` };
  try {
    return { code: (await tryCode(context, typed || undefined, { checkout }))?.code };
  } catch (error) {
    if (error instanceof ShopError) return { error: error.message };
    throw error;
  }
}

/** The checkout as the form would leave it, which is fit to save only if no error is set. */
export async function readCartForm(
  visit: Visit,
  form: URLSearchParams,
): Promise<{ wanted: Checkout; errors: Errors }> {
  const { checkout, context } = visit;
  const errors: Errors = {};
  const items = checkout.items.flatMap((item, index) => {
    const typed = postedQuantity(form, checkout, index).trim();
    const quantity = /^\d+$/.test(typed) ? Number(typed) : Infinity;
    if (quantity <= MAX_QUANTITY) return quantity > 0 ? { ...item, quantity } : [];
    errors[`items.${index}`] = `Enter a quantity up to ${MAX_QUANTITY}, or 0 to remove it.`;
    return item;
  });
  if (items.length === 0)
    errors['items.0'] = 'Keep at least one item, or go back to the chat to choose another.';
  const { code, error } = await readCode(visit, form);
  const option = context.merchant.fulfillment.options.find(
    ({ id }) => id === form.get('fulfillmentOptionId'),
  );
  const fulfillmentOptionId = option?.id ?? checkout.fulfillmentOptionId;
  return {
    wanted: { ...checkout, items, discountCode: code, fulfillmentOptionId },
    errors: { ...errors, discountCode: error },
  };
}

export async function saveIfChanged({ context, checkout }: Visit, wanted: Checkout): Promise<void> {
  const choices = (each: Checkout): string =>
    JSON.stringify([cartStamp(each), each.discountCode, each.fulfillmentOptionId]);
  if (choices(wanted) !== choices(checkout)) await saveCart(context, wanted);
}
