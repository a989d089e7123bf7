import { listOrders, type OrderQuery } from '../../../functions/admin/orders/list';
import { shopTime } from '../../../functions/admin/orders/select';
import { FULFILLMENT_WORDS } from '../../../functions/orders/shipments';
import { formatMoney } from '../../../functions/platform/money';
import { type AdminOptions, openAdmin } from '../context';
import { columns, print } from '../terminal';
import { handOffWord } from './text';

export type ListOptions = AdminOptions & OrderQuery & { toPack?: boolean; failing?: boolean };

export async function runList(options: ListOptions): Promise<void> {
  const context = await openAdmin(options);
  const list = options.toPack ? 'toPack' : options.failing ? 'failing' : undefined;
  const { orders, nextCursor } = await listOrders(context, { ...options, list });
  if (nextCursor) console.error(`Only the newest ${options.limit} are listed. Raise --limit for more.`);

  const rows = orders.map((order) => [
    order.invoiceNumber,
    shopTime(context.merchant, Date.parse(order.createdAt)),
    formatMoney(order.amount, order.currency),
    order.status,
    order.handOff ? FULFILLMENT_WORDS[order.fulfillmentStatus] : '',
    order.handOff ? handOffWord(order.handOff) : '',
    order.attention.join(', '),
  ]);
  const header = ['ORDER', 'PLACED', 'TOTAL', 'STATUS', 'PARCEL', 'HAND-OFF', 'ATTENTION'];
  print(options, orders, rows.length > 0 ? columns([header, ...rows], 2) : ['No orders match.']);
}
