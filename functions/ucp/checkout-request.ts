// Turns a platform's checkout into what ours stores.
import { productAt } from '../catalog/product';
import { tryCode } from '../checkout/discount-code';
import type { Checkout } from '../checkout/store';
import { ShopError } from '../platform/errors';
import { type Cart, chooseItems } from '../pricing/cart';
import type { UcpContext } from './context';
import { checkSentDetails, detailsIn, type SentDetails } from './details';
import { errorMessage, type Message, orRefusal, refusalMessage } from './errors';
import { parseItemId } from './item-id';
import { productsIn } from './quote';
import type { CheckoutRequest } from './requests';

export interface Wanted {
  cart: Pick<Checkout, 'items' | 'fulfillmentOptionId' | 'discountCode'>;
  sent: SentDetails | undefined;
  /** About the codes that were left out. */
  warnings: Message[];
}

/** An item that is only sold out stays in the cart, where the platform can lower its quantity. */
async function readItems(
  context: UcpContext,
  { line_items }: CheckoutRequest,
): Promise<{ items: Cart; refusals: Message[] }> {
  const parsed = line_items.map(({ item, quantity }) => ({
    productId: '',
    ...parseItemId(item.id),
    quantity,
  }));
  const stored = await productsIn(
    context,
    parsed.filter(({ productId }) => productId),
    [],
  );
  const products = new Map([...stored].map(([id, product]) => [id, productAt(product, context.clock.now())]));
  const refusals: Message[] = [];
  for (const [index, item] of parsed.entries()) {
    const path = `$.line_items[${index}]`;
    const outcome = await orRefusal(() => chooseItems([item], products));
    if (outcome instanceof ShopError && outcome.code !== 'PRODUCT_OUT_OF_STOCK')
      refusals.push(refusalMessage(outcome, path));
    const { unit = 'C62', scale = 0 } = line_items[index]?.item.quantity_unit ?? {};
    if (unit !== 'C62' || scale !== 0)
      refusals.push(errorMessage('invalid', 'This shop sells only whole items (unit C62).', path));
  }
  return { items: parsed, refusals };
}

/** An order takes one code: the first that is accepted. */
async function readCodes(
  context: UcpContext,
  checkout: Checkout,
  codes: string[],
  sent: SentDetails | undefined,
): Promise<{ discountCode: string | undefined; warnings: Message[] }> {
  const { contact: buyer } = await checkSentDetails(context.merchant, sent);
  const warnings: Message[] = [];
  let discountCode: string | undefined;
  for (const [index, typed] of codes.entries()) {
    const path = `$.discounts.codes[${index}]`;
    if (discountCode !== undefined) {
      const content = 'An order takes only one code, so this one was left out.';
      warnings.push({ type: 'warning', code: 'discount_code_combination_disallowed', content, path });
      continue;
    }
    const outcome = await orRefusal(() => tryCode(context, typed, { buyer, checkout }));
    if (outcome instanceof ShopError) warnings.push(refusalMessage(outcome, path));
    else discountCode = outcome?.code;
  }
  return { discountCode, warnings };
}

/** The details in a request, less those of an extension that is not active. */
export function detailsSentIn({ platform }: UcpContext, request: CheckoutRequest): SentDetails | undefined {
  return detailsIn(
    platform.capabilities.includes('fulfillment') ? request : { ...request, fulfillment: undefined },
  );
}

/** Messages instead, if it cannot be stored. What belongs to an extension that is not active stays as it is. */
export async function readCheckoutRequest(
  context: UcpContext,
  checkout: Checkout,
  request: CheckoutRequest,
): Promise<Wanted | Message[]> {
  const { capabilities } = context.platform;
  const hasFulfillment = capabilities.includes('fulfillment');
  const fulfillment = hasFulfillment ? request.fulfillment : undefined;
  const [{ type = 'shipping', groups = [] } = {}, ...otherMethods] = fulfillment?.methods ?? [];
  const { items, refusals } = await readItems(context, request);
  if (type !== 'shipping' || otherMethods.length > 0 || groups.length > 1) {
    const content = 'This shop sends an order as one parcel, so please give one method of type "shipping".';
    refusals.push(errorMessage('invalid', content, '$.fulfillment.methods'));
  }
  if (refusals.length > 0) return refusals;

  const sent = detailsSentIn(context, request);
  const option = hasFulfillment && { fulfillmentOptionId: groups[0]?.selected_option_id ?? undefined };
  if (!capabilities.includes('discount')) return { cart: { items, ...option }, sent, warnings: [] };
  const { discountCode, warnings } = await readCodes(context, checkout, request.discounts?.codes ?? [], sent);
  return { cart: { items, ...option, discountCode }, sent, warnings };
}
