import type { VNode } from 'preact';
import { findOrders } from '../../../admin/orders/find';
import { listOrders, type OrderQuery } from '../../../admin/orders/list';
import { sendsBuyerEmails } from '../../../merchants/config/notifications';
import type { Merchant } from '../../../merchants/merchant';
import { Card, Empty, Pager, Tabs } from '../../parts/blocks';
import { Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, mayUse, type Page, type Reply, withQuery } from '../../route';
import { OrderRows } from './parts';
import { ALL_ORDERS, orderPath } from './words';

export const PAGE_SIZE = 25;

interface View {
  label: string;
  query: Partial<OrderQuery>;
  empty: [title: string, text: string];
  /** Today links to it, so it has a tab only while it is open. */
  isTucked?: boolean;
}

const PAID: View = {
  label: 'Paid',
  query: { list: 'paid' },
  empty: ['No paid orders yet', 'An order appears here as soon as its buyer pays.'],
};

/** By the `show` parameter. */
const VIEWS = new Map<string, View>([
  ['', PAID],
  [
    'to-pack',
    {
      label: 'To pack',
      query: { list: 'toPack', oldestFirst: true },
      empty: ['Nothing to pack', 'Every paid order has been shipped.'],
    },
  ],
  [
    'attention',
    {
      label: 'Attention',
      query: { list: 'attention' },
      empty: ['Nothing needs attention', 'An order appears here if, say, it is paid twice.'],
    },
  ],
  [
    'not-sent',
    {
      label: 'Not passed on',
      query: { list: 'failing' },
      empty: ['Nothing is stuck', 'Every order has reached your other systems, and its emails have gone.'],
      isTucked: true,
    },
  ],
  ['all', { label: 'All', query: {}, empty: ['No orders yet', 'Paid and unpaid orders both appear here.'] }],
]);

/** It posts, so that a buyer's email stays out of the address bar and the logs. */
function Search({ merchant, text }: { merchant: Merchant; text?: string }): VNode {
  // An order is filed under its buyer's email when its receipt is sent.
  const label = sendsBuyerEmails(merchant) ? 'Order number, PayU ID or email' : 'Order number or PayU ID';
  return (
    <Form action="/console/orders/find" class="search">
      <Field label={label} name="text" type="search" value={text} required />
      <button>Find</button>
    </Form>
  );
}

export async function ordersPage({ admin, user, query }: ConsoleRequest): Promise<Page> {
  const [show, since, until, cursor] = ['show', 'since', 'until', 'cursor'].map((name) => field(query, name));
  const view = VIEWS.get(show ?? '') ?? PAID;
  const isDated = Boolean(since ?? until);
  const { records, nextCursor } = await listOrders(admin, {
    ...view.query,
    since,
    until,
    cursor,
    limit: PAGE_SIZE,
  });
  const pathTo = (at?: string): string => withQuery(ALL_ORDERS.href, { show, since, until, cursor: at });
  const tabs = [...VIEWS]
    .filter(([, each]) => !each.isTucked || each === view)
    .map(([name, each]) => ({
      href: withQuery(ALL_ORDERS.href, { show: name, since, until }),
      label: each.label,
      isCurrent: each === view,
    }));
  const [title, text] = isDated ? ['No orders on those days', 'Try other days, or another tab.'] : view.empty;
  const body = (
    <>
      <Search merchant={admin.merchant} />
      <Card>
        <Tabs label="Which orders" tabs={tabs} />
        <details open={isDated}>
          <summary>Choose days</summary>
          <form method="get" action={ALL_ORDERS.href}>
            {show && <input type="hidden" name="show" value={show} />}
            <div class="fields">
              <Field label="From" name="since" type="date" value={since} />
              <Field label="To" name="until" type="date" value={until} />
            </div>
            <div class="actions">
              <button>Show</button>
              {isDated && <a href={withQuery(ALL_ORDERS.href, { show })}>All days</a>}
            </div>
          </form>
        </details>
        {records.length > 0 ? (
          <OrderRows admin={admin} orders={records} />
        ) : (
          <Empty title={title}>{text}</Empty>
        )}
      </Card>
      <Pager first={cursor && pathTo()} next={nextCursor && pathTo(nextCursor)} />
    </>
  );
  const actions = (
    <>
      <a class="button" href="/console/orders/ship-many">
        Ship many
      </a>
      {mayUse(user, 'owner') && (
        <a class="button" href="/console/orders/reports">
          Reports
        </a>
      )}
    </>
  );
  return { title: 'Orders', actions, body };
}

export async function find({ admin, form }: ConsoleRequest): Promise<Reply> {
  const text = field(form, 'text') ?? '';
  const orders = await findOrders(admin, text);
  if (orders[0] && orders.length === 1) return { redirect: orderPath(orders[0]) };
  const body = (
    <>
      <Search merchant={admin.merchant} text={text} />
      <Card>
        {orders.length > 0 ? (
          <OrderRows admin={admin} orders={orders} />
        ) : (
          <Empty title="No order found">
            Check that you have typed all of it, or look through the orders by day.
          </Empty>
        )}
      </Card>
    </>
  );
  return { title: 'Find an order', back: ALL_ORDERS, body };
}
