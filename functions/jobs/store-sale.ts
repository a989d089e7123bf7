import { type Address, type BuyerDetails, isInCountry, stateOf } from '../buyers/details';
import type { CatalogProduct } from '../catalog/product';
import { readProducts } from '../catalog/store';
import type { InventoryDeps } from '../inventory/stock';
import type { Merchant } from '../merchants/merchant';
import { isTest, type Order } from '../orders/order';
import { compactPostalCode } from '../platform/postal-code';
import { percentOf } from '../pricing/arithmetic';
import { type Bill, type BillLine, GST_TAXES } from '../pricing/bill';
import { netOf } from '../pricing/line-amounts';
import {
  type Sale,
  type SaleAddress,
  type SaleKey,
  type SaleTax,
  StoreRefusal,
} from '../stores/orders/order-store';

export const saleKeyOf = ({ invoiceNumber, bill, paidAt = 0 }: Order): SaleKey => ({
  invoiceNumber,
  currency: bill.currency,
  paidAt,
});

/** The bill keeps a line's GST together with that on its share of delivery, and a store wants them apart. */
function taxesOf(line: BillLine, { taxIncluded }: Bill): SaleTax[] {
  const { gst, tax, taxRatePercent } = line;
  if (!gst)
    return tax > 0 ? [{ title: 'Tax', ratePercent: taxRatePercent, onGoods: tax, onDelivery: 0 }] : [];
  const names = GST_TAXES.filter((name) => gst[name] > 0);
  const ratePercent = taxRatePercent / names.length;
  return names.map((name) => {
    const onGoods = percentOf(netOf(line), ratePercent, taxIncluded ? taxRatePercent : 0);
    return { title: name.toUpperCase(), ratePercent, onGoods, onDelivery: gst[name] - onGoods };
  });
}

function addressOf(address: Address, { fulfillment }: Merchant): SaleAddress {
  const { line1, line2, city, postalCode, country } = address;
  const state = stateOf(address);
  const countryCode = ['IN', ...fulfillment.countries].find((code) => isInCountry(address, code)) ?? country;
  const place = state
    ? { state: state.aliases[0] ?? state.name, postalCode: compactPostalCode(postalCode) }
    : { state: address.state, postalCode };
  return { line1, line2, city, countryCode, ...place };
}

/** A product with one variant is sold as if it had none, and the store needs that variant's id all the same. */
function soleVariantId(
  line: BillLine,
  index: number,
  product: CatalogProduct | undefined,
): string | undefined {
  if (product?.variants.length === 0 && product.variantName === line.variantName)
    return product.metadata.variantId;
  throw new StoreRefusal(`Line ${index + 1} is no longer in the catalog as it was sold.`);
}

export async function saleOf(
  { products, clock }: InventoryDeps,
  merchant: Merchant,
  order: Order,
  buyer: BuyerDetails,
): Promise<Sale> {
  const { isSupportedCountry, parsePhoneNumberFromString } = await import('libphonenumber-js/min');
  const { bill } = order;
  const productIds = bill.lines.flatMap(({ productId, variantId }) => (variantId ? [] : productId));
  const catalog = await readProducts(products, clock, merchant.merchantKey, productIds);
  const address = buyer.address && addressOf(buyer.address, merchant);
  const home = [address?.countryCode ?? '', ...merchant.fulfillment.countries].find((code) =>
    isSupportedCountry(code),
  );
  return {
    ...saleKeyOf(order),
    isTest: isTest(order),
    payuId: order.payuId ?? '',
    lines: bill.lines.map((line, index) => ({
      ...line,
      variantId: line.variantId ?? soleVariantId(line, index, catalog.get(line.productId)),
      discount: line.discount ?? 0,
      taxes: taxesOf(line, bill),
    })),
    taxIncluded: bill.taxIncluded,
    discountCode: bill.discountCode,
    delivery: { label: bill.fulfillment.label, fee: bill.shipping, waived: bill.shippingWaived ?? 0 },
    total: bill.total,
    buyer: { ...buyer, address, phone: parsePhoneNumberFromString(buyer.phone, home)?.number ?? buyer.phone },
  };
}
