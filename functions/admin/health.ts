// What needs a person, from what is already recorded. Nothing here calls PayU, a store or a webhook.
import { readSyncStatus } from '../ingestion/sync/status';
import { readMailPause } from '../mail/reputation';
import { isPushed } from '../merchants/config/catalog-capabilities';
import { failedDeliveries } from '../orders/lists';
import type { DestinationName, ListName, Order } from '../orders/order';
import { type ListReader, openLists } from '../orders/read-lists';
import { merchantOrders } from '../orders/store';
import { lastRefusalAt } from '../payu/refusals';
import { DAY } from '../platform/clock';
import { counted } from '../platform/counted';
import type { AdminContext } from './context';
import { heldPricesProblem } from './held-changes';

/** Orders read from each list, so that the cost does not grow with the shop. */
const ORDERS_READ = 20;

export interface Problem {
  kind:
    | 'payu_refused'
    | 'catalog_failed'
    | 'catalog_shrink_held'
    | 'catalog_stale'
    | 'catalog_empty'
    | 'prices_held'
    | 'orders_need_attention'
    | 'orders_uncollected'
    | 'emails_paused'
    | 'delivery_failing';
  /** In a shopkeeper's words, as is the remedy. */
  problem: string;
  remedy: string;
  since?: number;
}

type Check = (context: AdminContext, lists: ListReader) => Promise<Problem[]>;

const orderCount = ({ length }: unknown[]): string =>
  length < ORDERS_READ ? counted(length, 'order') : `${ORDERS_READ} or more orders`;

async function oldestOf(lists: ListReader, list: ListName): Promise<Order[]> {
  const orders: Order[] = [];
  for await (const order of lists(list, { oldestFirst: true, pageSize: ORDERS_READ }))
    if (orders.push(order) === ORDERS_READ) break;
  return orders;
}

const checkCredentials: Check = async ({ orders, merchant }) => {
  const since = await lastRefusalAt(orders, merchant);
  if (since === undefined) return [];
  // Taking a payment needs all of the credentials.
  const paidSince = merchantOrders(orders, merchant.merchantKey, { by: 'paidAt', from: since, pageSize: 1 });
  if (!(await paidSince.next()).done) return [];
  const problem = "PayU refused the shop's credentials, so buyers may be unable to pay.";
  const remedy = "Give the current ones from PayU's dashboard to whoever runs this service.";
  return [{ kind: 'payu_refused', problem, remedy, since }];
};

const checkCatalog: Check = async (context) => {
  const { runtime, merchant } = context;
  if (merchant.status !== 'active') return [];
  const [{ productCount, lastSyncedAt, stale, runs }, held] = await Promise.all([
    readSyncStatus(runtime, merchant, 3),
    heldPricesProblem(context),
  ]);
  const last = runs.find(({ outcome }) => outcome !== 'running');
  const load = isPushed(merchant.catalog.source)
    ? 'Upload a file of your products.'
    : 'Check that the source of your products is up and lets this service in.';
  const candidates: (Problem | false)[] = [
    last?.outcome === 'held' && {
      kind: 'catalog_shrink_held',
      problem: 'The last update would remove much of the catalog, so it was held back.',
      remedy: 'Confirm it if those products are really gone, or else load the whole catalog.',
      since: last.startedAt,
    },
    last?.outcome === 'failed' && {
      kind: 'catalog_failed',
      problem: `The catalog could not be updated. ${last.error}`,
      remedy: 'Put that right, then load the catalog again.',
      since: last.startedAt,
    },
    stale && {
      kind: 'catalog_stale',
      problem: 'The catalog is overdue for an update, so prices and stock may be out of date.',
      remedy: load,
      since: lastSyncedAt,
    },
    productCount === 0 &&
      !held && {
        kind: 'catalog_empty',
        ...(last || isPushed(merchant.catalog.source)
          ? { problem: 'There is nothing to sell yet.', remedy: load }
          : {
              problem: 'The catalog has not finished its first load.',
              remedy: 'Look again in a few minutes.',
            }),
      },
  ];
  // The first is the cause of the others.
  const problems = candidates.filter((each) => each !== false).slice(0, 1);
  if (!held) return problems;
  return [
    ...problems,
    { kind: 'prices_held', problem: held, remedy: 'Confirm the new prices, or correct them.' },
  ];
};

const checkAttention: Check = async (_, lists) => {
  const orders = await oldestOf(lists, 'attention');
  if (orders.length === 0) return [];
  const problem = `Something went wrong with ${orderCount(orders)}.`;
  const remedy = 'Open each one, do as it says, and mark it as dealt with.';
  return [{ kind: 'orders_need_attention', problem, remedy, since: orders[0]?.createdAt }];
};

const checkCollection: Check = async ({ clock }, lists) => {
  const orders = await oldestOf(lists, 'uncollected');
  const late = orders.filter(({ paidAt = Infinity }) => paidAt <= clock.now() - DAY);
  if (late.length === 0) return [];
  const problem = `Nobody has shipped or collected ${orderCount(late)} paid over a day ago.`;
  const remedy = 'Ship, export or refund each one.';
  return [{ kind: 'orders_uncollected', problem, remedy, since: late[0]?.paidAt }];
};

const checkMailPause: Check = async ({ adminTable, merchant }) => {
  const pause = await readMailPause(adminTable, merchant.merchantKey);
  if (!pause) return [];
  const cause = pause.reason === 'bounces' ? 'went to addresses that do not exist' : 'were marked as spam';
  const problem = `Buyers get no emails for now, because too many ${cause}.`;
  const remedy = 'Ask whoever runs this service to resume them.';
  return [{ kind: 'emails_paused', problem, remedy, since: pause.pausedAt }];
};

const FAILING: Partial<Record<DestinationName, [what: string, remedy: string]>> = {
  webhook: ['could not be sent to your own system', 'Have your developer mend the webhook.'],
  store: [
    'could not be passed to your store',
    'Check that the store is up and lets this service add orders.',
  ],
  buyer_email: [
    'could not be emailed to the buyer',
    'Tell the buyer another way, or ask whoever runs this service.',
  ],
  merchant_email: ['could not be emailed to you', 'Check the address that order emails go to.'],
};

const checkDeliveries: Check = async (_, lists) => {
  const orders = await oldestOf(lists, 'failing');
  return Object.entries(FAILING).flatMap(([name, [what, remedy]]) => {
    const failures = orders.flatMap(
      (order) => failedDeliveries(order).find(({ destination }) => destination === name) ?? [],
    );
    if (failures.length === 0) return [];
    const cause = failures.at(-1)?.lastResult;
    return {
      kind: 'delivery_failing',
      problem: `${orderCount(failures)} ${what}${cause ? ` (${cause})` : ''}.`,
      remedy: `${remedy} Then send each order again, or mark it as dealt with.`,
      since: failures[0]?.since,
    };
  });
};

/** The most urgent first. */
const CHECKS: Check[] = [
  checkCredentials,
  checkAttention,
  checkMailPause,
  checkDeliveries,
  checkCollection,
  checkCatalog,
];

export async function merchantHealth(context: AdminContext): Promise<Problem[]> {
  const lists = await openLists(context, context.merchant.merchantKey, { skipLate: true });
  return (await Promise.all(CHECKS.map((check) => check(context, lists)))).flat();
}
