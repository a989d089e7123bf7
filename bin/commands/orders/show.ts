import { shopTime } from '../../../functions/admin/orders/select';
import { type OrderDetails, orderDetailsJson, showOrder } from '../../../functions/admin/orders/show';
import { webhookState } from '../../../functions/admin/orders/summary';
import type { BuyerDetails } from '../../../functions/buyers/details';
import type { Merchant } from '../../../functions/merchants/merchant';
import { FULFILLMENT_WORDS } from '../../../functions/orders/shipments';
import { formatMoney } from '../../../functions/platform/money';
import { type AdminOptions, openAdmin } from '../context';
import { columns, print } from '../terminal';
import { handOffWord, shipmentRows } from './text';

export interface ShowOptions extends AdminOptions {
  buyer?: boolean;
}

function section(title: string, rows: string[][], rightAligned?: number): string[] {
  return rows.length > 0 ? ['', title, ...columns(rows, rightAligned).map((line) => `  ${line}`)] : [];
}

function buyerRows(buyer: BuyerDetails | null): string[][] {
  if (!buyer) return [['The details have been deleted.']];
  const { firstName, lastName = '', email, phone, address = {} } = buyer;
  return [
    [`${firstName} ${lastName}`],
    [email],
    [phone],
    [Object.values(address).filter(Boolean).join(', ')],
  ];
}

function describe(merchant: Merchant, { order, summary, buyer }: OrderDetails): string[] {
  const { bill } = order;
  const { status, fulfillmentStatus, handOff } = summary;
  const money = (amount?: number): string => (amount === undefined ? '' : formatMoney(amount, bill.currency));
  const lines = bill.lines.map((line, index) => [
    `${index + 1}. ${line.quantity} × ${[line.name, line.variantName].filter(Boolean).join(', ')}`,
    money(line.lineTotal),
  ]);
  const totals = [
    [bill.fulfillment.label, money(bill.shipping)],
    [bill.taxIncluded ? 'Tax (included)' : 'Tax', money(bill.tax)],
    ['Total', money(bill.total)],
  ];
  const events = order.events.flatMap((event) => {
    const name = [event.id, `${event.type} ${event.reason ?? ''}`];
    const rows = Object.entries(event.deliveries).map(
      ([destination, { state, attempts, lastResult = '' }]) => [
        ...name,
        `${destination}: ${handOffWord(state)}`,
        `${attempts} sent`,
        lastResult,
      ],
    );
    return rows.length > 0 ? rows : [[...name, handOffWord(webhookState(event))]];
  });
  return [
    `Order ${order.invoiceNumber}: ${status}${handOff ? `, ${FULFILLMENT_WORDS[fulfillmentStatus]}, hand-off ${handOffWord(handOff)}` : ''} (PayU ${order.payu.environment})`,
    ...(order.taxInvoiceNumber ? [`Tax invoice ${order.taxInvoiceNumber}`] : []),
    ...(order.storeOrder
      ? [
          `In the store as ${order.storeOrder.name}, with a total of ${money(order.storeOrder.total) || 'another currency'}`,
        ]
      : []),
    ...section('Bill', [...lines, ...totals], 1),
    ...section(
      'Payments',
      order.attempts.map((each) => [each.payuId, each.outcome, each.unmappedStatus, money(each.amount)]),
    ),
    ...section(
      'Refunds',
      order.refunds.map((each) => [
        each.payuId,
        each.state,
        money(each.amount),
        each.lines?.map(({ index, quantity }) => `${quantity} of line ${index + 1}`).join(', ') ?? '',
        order.credits?.find(({ requestId }) => requestId === each.requestId)?.creditNoteNumber ?? '',
        each.reference ?? '',
        each.reason ?? '',
      ]),
    ),
    ...section('Shipments', shipmentRows(merchant, order)),
    ...section('Events', events),
    ...section(
      'History',
      order.history.map(({ at, trigger, state }) => [shopTime(merchant, at), trigger, state]),
    ),
    ...(buyer === undefined ? [] : section('Buyer', buyerRows(buyer))),
  ];
}

export async function runShow(id: string, options: ShowOptions): Promise<void> {
  const context = await openAdmin(options);
  const details = await showOrder(context, id, { withBuyer: options.buyer });
  print(options, orderDetailsJson(details), describe(context.merchant, details));
}
