// Prices a checkout as every door does, but keeps going after a refusal: a platform needs lines and totals to show.
import { type CatalogProduct, productAt } from '../catalog/product';
import { shortenNames } from '../catalog/shorten';
import { tryCode } from '../checkout/discount-code';
import type { Checkout } from '../checkout/store';
import { readAvailableProducts } from '../inventory/stock';
import { ShopError } from '../platform/errors';
import type { Bill, BillLine } from '../pricing/bill';
import { type Cart, mergeLines } from '../pricing/cart';
import { priceCart, type QuoteRequest } from '../pricing/price-cart';
import type { ShippingOffer } from '../pricing/shipping';
import type { UcpContext } from './context';
import { checkSentDetails, METHOD_PATH, type SentDetails } from './details';
import { type Message, orRefusal, refusalMessage } from './errors';
import { itemIdOf } from './item-id';

const CODE_PATH = '$.discounts.codes[0]';
const OPTION_PATH = `${METHOD_PATH}.groups[0].selected_option_id`;

export type Line = Omit<BillLine, 'tax' | 'taxRatePercent'>;

export interface Quote {
  lines: Line[];
  /** Absent if the cart cannot be priced. */
  bill?: Bill;
  offers: Pick<ShippingOffer, 'id' | 'label' | 'fee' | 'deliveryDays'>[];
  messages: Message[];
}

export function productsIn(
  context: UcpContext,
  items: Cart,
  ownOrders: string[],
): Promise<Map<string, CatalogProduct>> {
  const productIds = items.map(({ productId }) => productId);
  return readAvailableProducts(context, context.merchant.merchantKey, productIds, ownOrders);
}

/** At the catalog's prices. An item that has been withdrawn has only its id. */
function listedLines(items: Cart, products: Map<string, CatalogProduct>, now: number): Line[] {
  return mergeLines(items).map((item) => {
    const stored = products.get(item.productId);
    const product = stored && shortenNames(productAt(stored, now));
    const variant = product?.variants.find(({ id }) => id === item.variantId);
    const unitPrice = (item.variantId === undefined ? product : variant)?.price ?? 0;
    const names = {
      name: product?.name ?? item.productId,
      variantName: variant?.name ?? product?.variantName,
    };
    return { ...item, ...names, unitPrice, lineTotal: unitPrice * item.quantity };
  });
}

function pathOf({ facts: { field, reason } }: ShopError, items: Cart): string {
  if (reason === 'address_not_served') return `${METHOD_PATH}.selected_destination_id`;
  const item = items[Number(field?.replace('items.', ''))];
  return item ? `$.line_items[${mergeLines(items).map(itemIdOf).indexOf(itemIdOf(item))}]` : '$.line_items';
}

export async function quoteCheckout(
  context: UcpContext,
  checkout: Checkout,
  sent: SentDetails | undefined,
): Promise<Quote> {
  const { merchant, clock } = context;
  const { items, fulfillmentOptionId, discountCode, orderIds } = checkout;
  const { recipient, contact, messages } = await checkSentDetails(merchant, sent);
  const [products, code] = await Promise.all([
    productsIn(context, items, orderIds),
    orRefusal(() => tryCode(context, discountCode, { buyer: contact, checkout })),
  ]);
  const now = clock.now();
  let request: QuoteRequest = { items, buyer: recipient };
  let priced = await orRefusal(() => priceCart(merchant, products, request, now));
  if (priced instanceof ShopError) {
    messages.push(refusalMessage(priced, pathOf(priced, items)));
    return { lines: listedLines(items, products, now), offers: [], messages };
  }

  if (code instanceof ShopError) messages.push(refusalMessage(code, CODE_PATH));
  const choices = {
    [OPTION_PATH]: { fulfillmentOptionId },
    [CODE_PATH]: { discount: code instanceof ShopError ? undefined : code },
  };
  for (const [path, choice] of Object.entries(choices)) {
    const next = await orRefusal(() => priceCart(merchant, products, { ...request, ...choice }, now));
    if (next instanceof ShopError) messages.push(refusalMessage(next, path));
    else [priced, request] = [next, { ...request, ...choice }];
  }
  if (!recipient && priced.offers.some(({ someAreasOnly, feeMayChange }) => someAreasOnly || feeMayChange)) {
    const content = 'Delivery depends on the address, so the options and the total may change.';
    messages.push({ type: 'info', code: 'delivery_estimated', content, path: METHOD_PATH });
  }
  return { ...priced, lines: priced.bill.lines, messages };
}
