import type { Merchant } from '../../merchants/merchant';
import { ATTENTION } from '../../orders/attention';
import { FULFILLMENT_WORDS } from '../../orders/shipments';
import { mapValues } from '../../platform/collections';
import type { BillLine } from '../../pricing/bill';
import { paidByLine } from '../../pricing/line-amounts';
import { toCsv } from '../reports/table';
import type { ExportedOrder } from './export';
import { shopTime } from './select';

type Cell = string | number | null | undefined;

/** An order that is listed only for its events has one row, with no line. */
interface RowLine extends Partial<BillLine> {
  isFirst: boolean;
  paid?: number;
}

/** An order's amounts are on its first row alone, so that the sum of a column counts each once. */
const once = ({ isFirst }: RowLine, amount: number): Cell => (isFirst ? amount : undefined);
/** A row with no line is an order that was never paid, or that an earlier export has counted. */
const onceIfSold = (line: RowLine, amount: number): Cell => line.productId && once(line, amount);

const CSV_COLUMNS: Record<string, (order: ExportedOrder, line: RowLine) => Cell> = {
  invoiceNumber: (order) => order.invoiceNumber,
  status: (order) => order.status,
  paidAt: (order) => order.paidAt,
  payuId: (order) => order.payuId,
  livemode: (order) => String(order.livemode),
  currency: (order) => order.currency,
  orderTotalMinor: (order, line) => onceIfSold(line, order.amount),
  orderShippingMinor: (order, line) => onceIfSold(line, order.shipping),
  orderTaxMinor: (order, line) => onceIfSold(line, order.tax),
  orderRefundedMinor: (order, line) => once(line, order.refundedAmount),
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
  orderPendingRefundMinor: (order, line) => once(line, order.pendingRefundAmount),
  attention: ({ events }) =>
    events.flatMap(({ reason, payuId }) => (reason ? `${reason} (payment ${payuId})` : [])).join(', '),
  discountCode: (order) => order.discountCode,
  lineDiscountMinor: (_, line) => line.productId && (line.discount ?? 0),
  linePaidMinor: (_, line) => line.paid,
  hsn: (_, line) => line.hsn,
  taxInvoiceNumber: (order) => order.taxInvoiceNumber,
  gstin: ({ buyer }) => buyer?.gstin,
  businessName: ({ buyer }) => buyer?.businessName,
  fulfillmentStatus: (order) => order.fulfillmentStatus,
};

function rowLinesOf(order: ExportedOrder): RowLine[] {
  if (order.lines.length === 0) return [{ isFirst: true }];
  const paid = paidByLine({ ...order, total: order.amount });
  return order.lines.map((line, index) => ({ ...line, isFirst: index === 0, paid: paid[index] }));
}

export function ordersToCsv(orders: ExportedOrder[]): string {
  const rows = orders.flatMap((order) =>
    rowLinesOf(order).map((line) => mapValues(CSV_COLUMNS, (cell) => cell(order, line))),
  );
  return toCsv(rows, Object.keys(CSV_COLUMNS));
}

/** The columns that a person wants, by their headings. */
const SPREADSHEET_COLUMNS = {
  Order: 'invoiceNumber',
  'Paid at': 'paidAt',
  Payment: 'status',
  Shipping: 'fulfillmentStatus',
  Attention: 'attention',
  Item: 'name',
  Variant: 'variantName',
  SKU: 'sku',
  Quantity: 'quantity',
  Price: 'unitPriceMinor',
  'Item discount': 'lineDiscountMinor',
  'Item tax': 'lineTaxMinor',
  'Paid for item': 'linePaidMinor',
  'Delivery fee': 'orderShippingMinor',
  'Order total': 'orderTotalMinor',
  Refunded: 'orderRefundedMinor',
  'Refund on its way': 'orderPendingRefundMinor',
  Currency: 'currency',
  'Discount code': 'discountCode',
  Delivery: 'fulfillment',
  'First name': 'firstName',
  'Last name': 'lastName',
  Email: 'email',
  Phone: 'phone',
  Address: 'line1',
  'Address 2': 'line2',
  City: 'city',
  State: 'state',
  'PIN code': 'postalCode',
  Country: 'country',
  Business: 'businessName',
  GSTIN: 'gstin',
  HSN: 'hsn',
  'Tax invoice': 'taxInvoiceNumber',
  'PayU ID': 'payuId',
};

/** The same rows for a person: words in place of codes, whole currency units, and the shop's clock. */
export function ordersToSpreadsheet(merchant: Merchant, orders: ExportedOrder[]): string {
  const rows = orders.flatMap((order) =>
    rowLinesOf(order).map((line) => ({
      ...mapValues(SPREADSHEET_COLUMNS, (name) => {
        const cell = CSV_COLUMNS[name]?.(order, line);
        return name.endsWith('Minor') && typeof cell === 'number'
          ? { minor: cell, currency: order.currency }
          : cell;
      }),
      'Paid at': order.paidAt && shopTime(merchant, Date.parse(order.paidAt)),
      Payment: order.livemode ? order.status : `${order.status} (test)`,
      Shipping: FULFILLMENT_WORDS[order.fulfillmentStatus],
      Attention: order.events.flatMap(({ reason }) => (reason ? ATTENTION[reason].title : [])).join(', '),
      Delivery: order.fulfillment.label,
    })),
  );
  return toCsv(rows, Object.keys(SPREADSHEET_COLUMNS));
}
