import { DeleteCommand } from '@aws-sdk/lib-dynamodb';
import { upgradeOnRead } from '../platform/stored-format';
import { conditionHeld, getItem, type Table } from '../platform/table';
import { changeItem, insertItem, sameVersionAs, type Versioned } from '../platform/versioned';

const MAX_ORDERS = 20;

/** Finds a buyer's paid orders by the keyed hash of their email address, for as long as their details are kept. */
export interface MailboxRecord extends Versioned {
  formatVersion: 1;
  /** Newest first. */
  orders: { invoiceNumber: string; buyerRef: string }[];
  /** When their links were last sent, newest first. */
  sentAt: number[];
  ttl: number;
}

interface Owner {
  merchantKey: string;
  mailbox: string;
}

const upgradeMailbox = upgradeOnRead<MailboxRecord>('mailbox');

const keyOf = ({ merchantKey, mailbox }: Owner): { pk: string } => ({
  pk: `${merchantKey}#mailbox#${mailbox}`,
});

export function readMailbox(buyers: Table, owner: Owner): Promise<MailboxRecord | undefined> {
  return getItem(buyers, keyOf(owner), upgradeMailbox);
}

/** See `changeItem`. */
export function changeMailbox(
  buyers: Table,
  seen: MailboxRecord,
  change: (record: MailboxRecord) => MailboxRecord | undefined,
): Promise<{ item: MailboxRecord | undefined; changed: boolean }> {
  return changeItem(buyers, upgradeMailbox, seen, change);
}

export async function addToMailbox(
  buyers: Table,
  owner: Owner,
  order: MailboxRecord['orders'][number],
  ttl: number,
): Promise<void> {
  const first: MailboxRecord = {
    ...keyOf(owner),
    formatVersion: 1,
    version: 1,
    orders: [order],
    sentAt: [],
    ttl,
  };
  if (await insertItem(buyers, first)) return;
  const seen = await readMailbox(buyers, owner);
  const added =
    seen &&
    (await changeMailbox(buyers, seen, (record) =>
      record.orders.some(({ invoiceNumber }) => invoiceNumber === order.invoiceNumber)
        ? undefined
        : {
            ...record,
            orders: [order, ...record.orders].slice(0, MAX_ORDERS),
            ttl: Math.max(record.ttl, ttl),
          },
    ));
  if (!added?.item) await addToMailbox(buyers, owner, order, ttl);
}

/** Takes out a ref's orders, and deletes the record once it has none. */
export async function removeFromMailbox(buyers: Table, owner: Owner, buyerRef: string): Promise<void> {
  const seen = await readMailbox(buyers, owner);
  if (!seen) return;
  const { item } = await changeMailbox(buyers, seen, (record) => ({
    ...record,
    orders: record.orders.filter((order) => order.buyerRef !== buyerRef),
  }));
  if (item?.orders.length !== 0) return;
  const command = new DeleteCommand({ TableName: buyers.name, Key: keyOf(owner), ...sameVersionAs(item) });
  await conditionHeld(buyers.client.send(command));
}
