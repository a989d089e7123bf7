import type { ComponentChildren, VNode } from 'preact';
import type { AdminContext } from '../../admin/context';
import { merchantHealth, type Problem } from '../../admin/health';
import { dailySales } from '../../admin/insight/days';
import { listOrders, type OrderPage } from '../../admin/orders/list';
import { sum } from '../../platform/collections';
import { formatMoney } from '../../platform/money';
import { counted } from '../../platform/counted';
import { formatTime } from '../format';
import { Banner, Card, Empty, Stat } from '../parts/blocks';
import { type ConsoleRequest, get, mayUse, type Page, type Route } from '../route';
import { causeOf } from './catalog/plain-words';
import { OrderRows } from './orders/parts';

const ORDERS_SHOWN = 8;

function remedyLink({ kind }: Problem, isOwner: boolean): [href: string, label: string] | undefined {
  if (kind === 'orders_uncollected') return ['/console/orders?show=to-pack', 'See the orders'];
  if (kind === 'delivery_failing') return ['/console/orders?show=not-sent', 'See the orders'];
  return isOwner && /^(catalog|prices)_/.test(kind) ? ['/console/catalog', 'Open the catalog'] : undefined;
}

function Wrong({ request: { admin, user }, wrong }: { request: ConsoleRequest; wrong: Problem }): VNode {
  const { kind, problem, remedy, since } = wrong;
  const [href, label] = remedyLink(wrong, mayUse(user, 'owner')) ?? [];
  return (
    <Banner tone={kind === 'payu_refused' ? 'bad' : 'wait'}>
      <div>
        <b>{causeOf(problem)}</b> {remedy}
        {since !== undefined && <small>Since {formatTime(admin.merchant, since)}</small>}
      </div>
      {href && (
        <a class="button" href={href}>
          {label}
        </a>
      )}
    </Banner>
  );
}

interface ListProps {
  admin: AdminContext;
  title: string;
  show: string;
  page: OrderPage;
  action?: ComponentChildren;
}

function OrderList({ admin, title, show, page: { records, nextCursor }, action }: ListProps): VNode {
  return (
    <Card title={`${title} · ${records.length}${nextCursor ? '+' : ''}`} action={action}>
      <OrderRows admin={admin} orders={records} />
      {nextCursor && <a href={`/console/orders?show=${show}`}>See them all</a>}
    </Card>
  );
}

async function salesStats(admin: AdminContext): Promise<VNode> {
  const days = await dailySales(admin, 7);
  const stat = (label: string, some: typeof days): VNode => (
    <Stat
      label={label}
      value={formatMoney(sum(some.map(({ sales }) => sales)), admin.merchant.currency)}
      note={counted(sum(some.map(({ paidOrders }) => paidOrders)), 'order')}
    />
  );
  return (
    <div class="stats sales">
      {stat('Sales today', days.slice(-1))}
      {stat('Yesterday', days.slice(-2, -1))}
      {stat('Last 7 days', days)}
    </div>
  );
}

async function today(request: ConsoleRequest): Promise<Page> {
  const { admin, user } = request;
  const isOwner = mayUse(user, 'owner');
  const [problems, toPack, attention, stats] = await Promise.all([
    merchantHealth(admin),
    listOrders(admin, { list: 'toPack', oldestFirst: true, limit: ORDERS_SHOWN }),
    listOrders(admin, { list: 'attention', oldestFirst: true, limit: ORDERS_SHOWN }),
    isOwner && salesStats(admin),
  ]);
  const slips = (
    <a class="button" href="/console/orders/slips">
      Packing slips
    </a>
  );
  const body = (
    <>
      {admin.merchant.status !== 'active' && (
        <Banner tone="bad">
          Your shop is suspended, so it takes no orders. Ask whoever runs this service.
        </Banner>
      )}
      {problems.map(
        (each) => each.kind !== 'orders_need_attention' && <Wrong request={request} wrong={each} />,
      )}
      {stats}
      {attention.records.length > 0 && (
        <OrderList admin={admin} title="Needs attention" show="attention" page={attention} />
      )}
      {toPack.records.length > 0 ? (
        <OrderList admin={admin} title="To pack" show="to-pack" page={toPack} action={slips} />
      ) : (
        <Card>
          <Empty title="Nothing to pack">Paid orders wait here, oldest first, until you ship them.</Empty>
        </Card>
      )}
    </>
  );
  const actions = isOwner && (
    <a class="button" href="/console/orders/reports">
      Reports
    </a>
  );
  return { title: 'Today', actions, body };
}

export const TODAY_ROUTES: Route[] = [get('/console', 'staff', today)];
