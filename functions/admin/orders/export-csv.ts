import { stringify } from 'csv-stringify/sync';
import type { BillLine } from '../../pricing/bill';
import type { ExportedOrder } from './export';

type Cell = string | number | null | undefined;

const CSV_COLUMNS: Record<string, (order: ExportedOrder, line: Partial<BillLine>) => Cell> = {
  invoiceNumber: (order) => order.invoiceNumber,
  status: (order) => order.status,
  paidAt: (order) => order.paidAt,
  payuId: (order) => order.payuId,
  livemode: (order) => String(order.livemode),
  currency: (order) => order.currency,
  orderTotalMinor: (order) => order.amount,
  orderShippingMinor: (order) => order.shipping,
  orderTaxMinor: (order) => order.tax,
  orderRefundedMinor: (order) => order.refundedAmount,
  taxIncluded: (order) => String(order.taxIncluded),
  fulfillment: (order) => order.fulfillment.id,
  productId: (_, line) => line.productId,
  variantId: (_, line) => line.variantId,
  sku: (_, line) => line.sku,
  name: (_, line) => line.name,
  variantName: (_, line) => line.variantName,
  quantity: (_, line) => line.quantity,
  unitPriceMinor: (_, line) => line.unitPrice,
  lineTotalMinor: (_, line) => line.lineTotal,
  lineTaxMinor: (_, line) => line.tax,
  taxRatePercent: (_, line) => line.taxRatePercent,
  firstName: ({ buyer }) => buyer?.firstName,
  lastName: ({ buyer }) => buyer?.lastName,
  email: ({ buyer }) => buyer?.email,
  phone: ({ buyer }) => buyer?.phone,
  line1: ({ buyer }) => buyer?.address?.line1,
  line2: ({ buyer }) => buyer?.address?.line2,
  city: ({ buyer }) => buyer?.address?.city,
  state: ({ buyer }) => buyer?.address?.state,
  postalCode: ({ buyer }) => buyer?.address?.postalCode,
  country: ({ buyer }) => buyer?.address?.country,
  detailsDeleted: ({ buyer }) => String(buyer === null),
  orderPendingRefundMinor: (order) => order.pendingRefundAmount,
  attention: ({ events }) =>
    events.flatMap(({ reason, payuId }) => (reason ? `${reason} (payment ${payuId})` : [])).join(', '),
  discountCode: (order) => order.discountCode,
  lineDiscountMinor: (_, line) => line.productId && (line.discount ?? 0),
};

export function ordersToCsv(orders: ExportedOrder[]): string {
  const rows = orders.flatMap((order) =>
    (order.lines.length > 0 ? order.lines : [{}]).map((line) =>
      Object.values(CSV_COLUMNS).map((cell) => cell(order, line)),
    ),
  );
  // The byte order mark lets Excel read names in any script. Quoting keeps a spreadsheet that splits on ";" from starting
  // a new cell, and so a formula, inside a buyer's text.
  return stringify([Object.keys(CSV_COLUMNS), ...rows], {
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t]/,
  });
}
