import type { BuyerDetails } from '../buyers/details';
import { type CatalogProduct, productAt } from '../catalog/product';
import type { Merchant } from '../merchants/merchant';
import { sum } from '../platform/collections';
import { ShopError } from '../platform/errors';
import { formatMoney, minorDigits } from '../platform/money';
import type { Bill, BillLine } from './bill';
import { type Cart, chooseItems, type ChosenItem } from './cart';
import { chooseShipping, type ShippingOffer } from './shipping';

/** Keeps every total exact as a JSON number in major units, which is how PayU takes it. */
const MAX_TOTAL = 1e14;
const RATE_SCALE = 100_000n;

export interface QuoteRequest {
  items: Cart;
  fulfillmentOptionId?: string;
  buyer?: BuyerDetails;
}

/** Tax on one line, rounded half up. Where prices include tax, this is the share of the price that is tax. */
function taxOn(amount: number, ratePercent: number, included: boolean): number {
  const rate = BigInt(Math.round(ratePercent * 1000));
  const base = included ? RATE_SCALE + rate : RATE_SCALE;
  return Number((2n * BigInt(amount) * rate + base) / (2n * base));
}

function toLine({ tax }: Merchant, { product, ...item }: ChosenItem): BillLine {
  const lineTotal = item.unitPrice * item.quantity;
  const taxRatePercent = item.taxRatePercent ?? tax.defaultRatePercent;
  return {
    ...item,
    name: product.name,
    lineTotal,
    taxRatePercent,
    tax: taxOn(lineTotal, taxRatePercent, tax.pricesIncludeTax),
  };
}

function checkOrderLimits({ orderRules, currency }: Merchant, subtotal: number): void {
  // PayU takes nothing under one whole unit.
  const minimum = Math.max(orderRules.minimumOrder ?? 0, 10 ** minorDigits(currency));
  const maximum = Math.min(orderRules.maximumOrder ?? Infinity, MAX_TOTAL);
  if (subtotal >= minimum && subtotal <= maximum) return;
  const message =
    subtotal < minimum
      ? `The minimum order is ${formatMoney(minimum, currency)}, so please add ${formatMoney(minimum - subtotal, currency)} more.`
      : `The maximum order is ${formatMoney(maximum, currency)}, so please remove something from the cart.`;
  throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'order_limits' });
}

/** Prices a cart from the stored products: never from the search file, and never from the caller. */
export function priceCart(
  merchant: Merchant,
  stored: Map<string, CatalogProduct>,
  { items, fulfillmentOptionId, buyer }: QuoteRequest,
  now: number,
): { bill: Bill; offers: ShippingOffer[] } {
  // After a change of currency, prices from before the next sync would be wrong.
  const onSale = [...stored].filter(([, product]) => product.currency === merchant.currency);
  const products = new Map(onSale.map(([id, product]) => [id, productAt(product, now)]));
  const lines = chooseItems(items, products).map((item) => toLine(merchant, item));
  const subtotal = sum(lines.map(({ lineTotal }) => lineTotal));
  checkOrderLimits(merchant, subtotal);

  const { offers, chosen } = chooseShipping(merchant, subtotal, buyer, fulfillmentOptionId);
  const tax = sum(lines.map((line) => line.tax));
  const taxIncluded = merchant.tax.pricesIncludeTax;
  const bill: Bill = {
    lines,
    subtotal,
    shipping: chosen.fee,
    tax,
    taxIncluded,
    total: subtotal + chosen.fee + (taxIncluded ? 0 : tax),
    currency: merchant.currency.toUpperCase(),
    fulfillment: { id: chosen.id, label: chosen.label, deliveryDays: chosen.deliveryDays },
  };
  return { bill, offers };
}
