import { sum } from '../../platform/collections';
import { minorDigits, minorToDecimal } from '../../platform/money';
import { type Sale, type SaleLine, stateCode } from './order-store';

export const ORDER_META_KEY = 'chatshop_order';
export const CREATED_VIA = 'chatshop';

export const decimal = (amount: number, { currency }: Sale): string =>
  minorToDecimal(amount, minorDigits(currency));

/** A store that works out tax adds it to what it is sent. One that does not must be sent what was paid. */
function lineItem(line: SaleLine, sale: Sale, addsTax: boolean): object {
  const { productId, variantId = '', variantName, quantity, unitPrice, discount, taxes } = line;
  const tax = sum(taxes.map(({ onGoods }) => onGoods));
  const ratePercent = sum(taxes.map((each) => each.ratePercent));
  const total = unitPrice * quantity - discount + (sale.taxIncluded ? 0 : tax) - (addsTax ? tax : 0);
  const discountScale = (100 + (addsTax ? 0 : ratePercent)) / (100 + (sale.taxIncluded ? ratePercent : 0));
  // A variation that takes any size is `<variation>:<size>` here, and the store does not know the size.
  const [variation, ...chosen] = variantId.split(':');
  return {
    product_id: Number(productId),
    variation_id: Number(variation) || undefined,
    quantity,
    subtotal: decimal(total + Math.round(discount * discountScale), sale),
    total: decimal(total, sale),
    meta_data: chosen.length > 0 ? [{ key: 'Options', value: variantName ?? chosen.join(':') }] : [],
  };
}

export function addresses({ buyer }: Sale): object {
  const { address } = buyer;
  const shipping = {
    first_name: buyer.firstName,
    last_name: buyer.lastName,
    company: buyer.businessName,
    phone: buyer.phone,
    address_1: address?.line1,
    address_2: address?.line2,
    city: address?.city,
    state: address && stateCode(address, { CG: 'CT' }),
    postcode: address?.postalCode,
    country: address?.countryCode,
  };
  return { billing: { ...shipping, email: buyer.email }, shipping: address && shipping };
}

/** The code is no coupon of the store's, so its discount is in the lines' totals. */
export function orderInput(sale: Sale, addsTax: boolean): object {
  const { label, fee } = sale.delivery;
  const meta = {
    [ORDER_META_KEY]: sale.invoiceNumber,
    chatshop_code: sale.discountCode,
    gstin: sale.buyer.gstin,
  };
  return {
    created_via: CREATED_VIA,
    meta_data: Object.entries(meta).flatMap(([key, value]) => (value ? { key, value } : [])),
    currency: sale.currency,
    payment_method: 'chatshop',
    payment_method_title: 'PayU, through chatshop',
    transaction_id: sale.payuId,
    // Only the store's reply tells the tax that it adds to delivery, which must come off the fee before it is paid.
    set_paid: !addsTax || fee === 0,
    ...addresses(sale),
    line_items: sale.lines.map((line) => lineItem(line, sale, addsTax)),
    shipping_lines: [{ method_id: 'flat_rate', method_title: label, total: decimal(fee, sale) }],
  };
}
