import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { writeInBatches } from '../platform/batch-write';
import { type Clock, SECOND } from '../platform/clock';
import { InputError } from '../platform/errors';
import { inParallel } from '../platform/parallel';
import { getItem, type Table } from '../platform/table';
import { listEntries } from './lists';
import type { ListEntry, ListName, Order } from './order';
import { changeOrder, merchantOrderPages, type Position } from './store';

const ORDERS_AT_ONCE = 25;
const TIME_FOR_A_PAGE_MS = 8 * SECOND;

export interface ListDeps {
  orders: Table;
  adminTable: Table;
  clock: Clock;
  deadline: number;
}

export const listPartition = (merchantKey: string, list: ListName | 'backfill'): string =>
  `${merchantKey}#list#${list}`;

const backfillKey = (merchantKey: string): { pk: string; sk: string } => ({
  pk: listPartition(merchantKey, 'backfill'),
  sk: 'progress',
});

/** Puts the pointers whose step is `add`, and deletes the rest. */
export function writePointers(
  { adminTable, clock }: ListDeps,
  merchantKey: string,
  entries: ListEntry[],
): Promise<void> {
  const requests = entries.map(({ list, sk, step }) => {
    const key = { pk: listPartition(merchantKey, list), sk };
    return step === 'add' ? { PutRequest: { Item: key } } : { DeleteRequest: { Key: key } };
  });
  return writeInBatches(adminTable, clock, requests);
}

/** Brings the order's pointers into line with it. Safe to repeat: the order stays due until this is stored. */
export async function updateLists(deps: ListDeps, seen: Order): Promise<Order> {
  const steps = seen.lists?.filter(({ step }) => step) ?? [];
  if (steps.length === 0) return seen;
  await writePointers(deps, seen.merchantKey, steps);
  const afterStep = (entry: ListEntry): ListEntry[] => {
    const { list, sk, step } = entry;
    if (!steps.some((done) => done.list === list && done.sk === sk && done.step === step)) return [entry];
    return step === 'add' ? [{ list, sk }] : [];
  };
  const { order } = await changeOrder(deps.orders, seen, (current) => ({
    ...current,
    lists: current.lists?.flatMap(afterStep),
  }));
  return order;
}

interface Backfill {
  /** The last order that is done. Absent once all are. */
  after?: Position;
}

/** With no `progress`, it says that the merchant has no order from before there were lists. */
export async function noteBackfill(
  table: Table,
  merchantKey: string,
  progress: Backfill = {},
): Promise<void> {
  const Item = { ...backfillKey(merchantKey), ...progress };
  await table.client.send(new PutCommand({ TableName: table.name, Item }));
}

/** Lists the orders that 1.0.0 stored, once for each merchant. A caller that runs out of time loses no work. */
export async function backfillLists(deps: ListDeps, merchantKey: string): Promise<void> {
  const { orders, adminTable, clock, deadline } = deps;
  const progress = await getItem<Backfill>(adminTable, backfillKey(merchantKey));
  if (progress && !progress.after) return;
  for await (const page of merchantOrderPages(orders, merchantKey, { after: progress?.after })) {
    await inParallel(page, ORDERS_AT_ONCE, async (seen) => {
      const { order } = await changeOrder(orders, seen, (current) =>
        !current.lists && listEntries(current)?.length ? current : undefined,
      );
      await updateLists(deps, order);
    });
    const last = page.at(-1);
    if (!last) continue;
    const after = { time: last.createdAt, invoiceNumber: last.invoiceNumber };
    await noteBackfill(adminTable, merchantKey, { after });
    if (clock.now() + TIME_FOR_A_PAGE_MS > deadline)
      throw new InputError("The shop's older orders are being sorted, which happens once. Try again now.");
  }
  await noteBackfill(adminTable, merchantKey);
}
