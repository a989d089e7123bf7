import type { BuyerDetails } from '../buyers/details';
import { type CatalogProduct, productAt } from '../catalog/product';
import { shortenNames } from '../catalog/shorten';
import type { Merchant } from '../merchants/merchant';
import { sum } from '../platform/collections';
import { ShopError } from '../platform/errors';
import { formatMoney, minorDigits } from '../platform/money';
import { percentOf } from './arithmetic';
import type { Bill, BillLine } from './bill';
import { type Cart, chooseItems, type ChosenItem } from './cart';
import { type DiscountRule, discountShares } from './discount';
import { gstOnBill, gstOnLine, taxRateOf } from './gst';
import { netOf, shippingShares } from './line-amounts';
import { chooseShipping, type ShippingOffer } from './shipping';

/** Keeps every total exact as a JSON number in major units, which is how PayU takes it. */
const MAX_TOTAL = 1e14;

export interface QuoteRequest {
  items: Cart;
  fulfillmentOptionId?: string;
  buyer?: BuyerDetails;
  discount?: DiscountRule;
}

/** PayU takes nothing under one whole unit. */
const leastTotal = (currency: string): number => 10 ** minorDigits(currency);

function toLine(
  merchant: Merchant,
  { product, weightGrams, ...item }: ChosenItem & { lineTotal: number; discount: number },
  shipping: number,
  buyer: BuyerDetails | undefined,
): BillLine {
  const {
    gst,
    tax: { pricesIncludeTax: taxIncluded },
  } = merchant;
  const net = netOf(item);
  const hsn = item.hsn ?? gst?.defaultHsn;
  const ratePercent = taxRateOf(merchant, { ...item, net });
  const taxes = gst
    ? gstOnLine({ net, shipping, ratePercent, taxIncluded }, gst.gstin, buyer)
    : { tax: percentOf(net, ratePercent, taxIncluded ? ratePercent : 0) };
  return { ...item, name: product.name, hsn, taxRatePercent: ratePercent, ...taxes };
}

function checkOrderLimits({ orderRules, currency }: Merchant, subtotal: number): void {
  const minimum = Math.max(orderRules.minimumOrder ?? 0, leastTotal(currency));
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
  { items, fulfillmentOptionId, buyer, discount: rule }: QuoteRequest,
  now: number,
): { bill: Bill; offers: ShippingOffer[] } {
  // After a change of currency, prices from before the next sync would be wrong.
  const onSale = [...stored].filter(([, product]) => product.currency === merchant.currency);
  const products = new Map(onSale.map(([id, product]) => [id, shortenNames(productAt(product, now))]));
  const chosenItems = chooseItems(items, products).map((item) => ({
    ...item,
    lineTotal: item.unitPrice * item.quantity,
  }));
  const subtotal = sum(chosenItems.map(({ lineTotal }) => lineTotal));
  checkOrderLimits(merchant, subtotal);

  const { offers, chosen } = chooseShipping(
    merchant,
    { items: chosenItems, subtotal, buyer },
    fulfillmentOptionId,
  );
  const shipping = rule?.freeDelivery ? 0 : chosen.fee;
  const {
    currency,
    gst,
    tax: { pricesIncludeTax: taxIncluded },
  } = merchant;
  const discounts = rule
    ? discountShares(rule, chosenItems, subtotal + shipping - leastTotal(currency), currency)
    : [];
  const discounted = chosenItems.map((item, index) => ({ ...item, discount: discounts[index] ?? 0 }));
  const shares = shippingShares(shipping, discounted);
  const lines = discounted.map((item, index) => toLine(merchant, item, shares[index] ?? 0, buyer));

  const discount = sum(discounts);
  const tax = sum(lines.map((line) => line.tax));
  const bill: Bill = {
    lines,
    subtotal,
    discount,
    discountCode: rule?.code,
    shipping,
    shippingWaived: chosen.fee - shipping || undefined,
    tax,
    taxIncluded,
    total: subtotal - discount + shipping + (taxIncluded ? 0 : tax),
    currency: currency.toUpperCase(),
    fulfillment: { id: chosen.id, label: chosen.label, deliveryDays: chosen.deliveryDays },
    gst: gst && gstOnBill(gst, lines, buyer),
  };
  return { bill, offers };
}
