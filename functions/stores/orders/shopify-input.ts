import { isoTime } from '../../platform/clock';
import { sum } from '../../platform/collections';
import { minorDigits, minorToDecimal } from '../../platform/money';
import { type Sale, type SaleLine, type SaleTax, stateCode } from './order-store';

/** A metafield of the type `id`, which is unique and can be looked up at once. Search lags. */
export const ORDER_ID_FIELD = { namespace: 'chatshop', key: 'order_id' };
/** Tells which of our lines a fulfilment holds. The underscore hides it from the buyer. */
export const LINE_PROPERTY = '_chatshop_line';

const money = (amount: number, { currency }: Sale): object => ({
  shopMoney: { amount: minorToDecimal(amount, minorDigits(currency)), currencyCode: currency },
});

const taxLine = ({ title, ratePercent }: SaleTax, amount: number, sale: Sale): object => ({
  title,
  rate: String(Number((ratePercent / 100).toFixed(6))),
  priceSet: money(amount, sale),
});

function lineItem(line: SaleLine, index: number, sale: Sale): object {
  const { variantId, sku, name, quantity, unitPrice, taxes } = line;
  return {
    // The catalog leaves out a sole variant's id where it is also its SKU.
    variantId: `gid://shopify/ProductVariant/${variantId ?? sku}`,
    title: name,
    quantity,
    priceSet: money(unitPrice, sale),
    requiresShipping: sale.buyer.address !== undefined,
    taxable: taxes.length > 0,
    taxLines: taxes.map((tax) => taxLine(tax, tax.onGoods, sale)),
    properties: [{ name: LINE_PROPERTY, value: String(index + 1) }],
  };
}

function shippingLine(sale: Sale): object {
  const { label, fee, waived } = sale.delivery;
  const taxes = sale.lines.flatMap((line) => line.taxes).filter(({ onDelivery }) => onDelivery > 0);
  const nameOf = ({ title, ratePercent }: SaleTax): string => `${title} ${ratePercent}`;
  const totalOf = (some: SaleTax[]): number => sum(some.map(({ onDelivery }) => onDelivery));
  const kinds = new Map(taxes.map((tax) => [nameOf(tax), tax]));
  return {
    title: label,
    priceSet: money(fee + waived - (sale.taxIncluded ? 0 : totalOf(taxes)), sale),
    taxLines: [...kinds].map(([name, tax]) =>
      taxLine(tax, totalOf(taxes.filter((other) => nameOf(other) === name)), sale),
    ),
  };
}

function discountCode(sale: Sale): object | undefined {
  const { discountCode: code, lines, delivery } = sale;
  const amount = sum(lines.map(({ discount }) => discount));
  if (amount > 0) return { itemFixedDiscountCode: { code, amountSet: money(amount, sale) } };
  return delivery.waived > 0 ? { freeShippingDiscountCode: { code } } : undefined;
}

function mailingAddress({
  firstName,
  lastName,
  businessName,
  phone,
  address,
}: Sale['buyer']): object | undefined {
  return (
    address && {
      firstName,
      // Shopify wants a last name, which many buyers do not have.
      lastName: lastName || '-',
      company: businessName,
      phone,
      address1: address.line1,
      address2: address.line2,
      city: address.city,
      provinceCode: stateCode(address, { OD: 'OR' }),
      zip: address.postalCode,
      countryCode: address.countryCode,
    }
  );
}

/** The variables of `orderCreate`. */
export function orderInput(sale: Sale): object {
  const { invoiceNumber, isTest: test, buyer } = sale;
  const address = mailingAddress(buyer);
  const attributes = {
    'chatshop order': invoiceNumber,
    GSTIN: buyer.gstin,
    ...(!address && { Name: `${buyer.firstName} ${buyer.lastName ?? ''}`.trim(), Phone: buyer.phone }),
  };
  const payment = { kind: 'SALE', status: 'SUCCESS', gateway: 'PayU', authorizationCode: sale.payuId, test };
  return {
    order: {
      test,
      sourceIdentifier: invoiceNumber,
      metafields: [{ ...ORDER_ID_FIELD, type: 'id', value: invoiceNumber }],
      tags: ['chatshop'],
      customAttributes: Object.entries(attributes).flatMap(([key, value]) => (value ? { key, value } : [])),
      processedAt: isoTime(sale.paidAt),
      currency: sale.currency,
      taxesIncluded: sale.taxIncluded,
      email: buyer.email,
      shippingAddress: address,
      billingAddress: address,
      lineItems: sale.lines.map((line, index) => lineItem(line, index, sale)),
      shippingLines: [shippingLine(sale)],
      discountCode: discountCode(sale),
      financialStatus: 'PAID',
      transactions: [{ ...payment, amountSet: money(sale.total, sale) }],
    },
    // The money is taken, so the order goes in even if the store has sold out meanwhile.
    options: { inventoryBehaviour: test ? 'BYPASS' : 'DECREMENT_IGNORING_POLICY' },
  };
}
