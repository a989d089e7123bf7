import { writeFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { stringify } from 'csv-stringify/sync';
import { readBuyerDetails } from '../../../functions/buyers/store';
import { type OrderData, orderData } from '../../../functions/orders/event';
import type { Order, OrderState } from '../../../functions/orders/order';
import { changeOrder } from '../../../functions/orders/store';
import { InputError } from '../../../functions/platform/errors';
import type { BillLine } from '../../../functions/pricing/bill';
import { counted } from '../terminal';
import { openDesk } from './desk';
import { selectOrders, type SelectOptions } from './select';

export interface ExportOptions extends SelectOptions {
  format: 'csv' | 'json';
  output?: string;
}

type Exported = OrderData & { status: OrderState };
type Cell = string | number | null | undefined;

const CSV_COLUMNS: Record<string, (order: Exported, line: BillLine) => Cell> = {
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
};

function toCsv(orders: Exported[]): string {
  const rows = orders.flatMap((order) =>
    order.lines.map((line) => Object.values(CSV_COLUMNS).map((cell) => cell(order, line))),
  );
  // The mark lets Excel read names in any script. Quoting keeps a spreadsheet that splits on ";" from starting
  // a new cell, and so a formula, inside a buyer's text.
  return stringify([Object.keys(CSV_COLUMNS), ...rows], {
    bom: true,
    escape_formulas: true,
    quoted_match: /[;\t]/,
  });
}

async function write(text: string, output: string | undefined): Promise<void> {
  if (output === undefined) return promisify<string>(process.stdout.write.bind(process.stdout))(text);
  // An earlier export may be the only copy of addresses that have since been deleted.
  await writeFile(output, text, { flag: 'wx', mode: 0o600 }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError(
      code === 'EEXIST'
        ? `${output} already exists. Choose a new name.`
        : `${output} could not be written (${code}).`,
    );
  });
}

export async function exportOrders(options: ExportOptions): Promise<void> {
  const desk = await openDesk(options);
  const orders: Order[] = [];
  const exported: Exported[] = [];
  for await (const order of selectOrders(desk, options)) {
    if (order.paidAt === undefined) continue;
    orders.push(order);
    exported.push({ status: order.state, ...orderData(order, await readBuyerDetails(desk, order)) });
  }
  exported.reverse();
  const isJson = options.json || options.format === 'json';
  await write(isJson ? `${JSON.stringify(exported, null, 2)}\n` : toCsv(exported), options.output);

  // Marked only once the export is safely out.
  const exportedAt = desk.clock.now();
  for (const order of orders) {
    await changeOrder(desk.orders, order, (current) =>
      current.exportedAt ? undefined : { ...current, exportedAt },
    );
  }
  console.error(`Exported ${counted(orders.length, 'order')}.`);
}
