import { addToMailbox, changeMailbox, readMailbox } from '../buyers/mailbox';
import { changeBuyerRecord, readBuyerDetails, readBuyerRecord } from '../buyers/store';
import type { Merchant } from '../merchants/merchant';
import { isTest, type Order } from '../orders/order';
import { longestRetentionMs } from '../orders/retention';
import { readOrder } from '../orders/store';
import { DAY, epochSeconds, MINUTE } from '../platform/clock';
import type { DeliveryDeps } from './destination';
import { orderLinksEmail } from './emails/to-buyer';

const MAX_A_DAY = 3;
const LEAST_GAP_MS = 5 * MINUTE;

/** The ref is told first, so that deleting it also takes the order out of the mailbox. */
export async function listUnderMailbox(
  { buyers, clock }: DeliveryDeps,
  order: Order,
  mailbox: string,
): Promise<void> {
  const { merchantKey, invoiceNumber, buyerRef } = order;
  const record = await readBuyerRecord(buyers, merchantKey, buyerRef);
  const told =
    record &&
    (await changeBuyerRecord(buyers, record, (each) => (each.mailbox ? undefined : { ...each, mailbox })));
  const ttl = epochSeconds(clock.now() + longestRetentionMs(order));
  if (told?.item) await addToMailbox(buyers, { merchantKey, mailbox }, { invoiceNumber, buyerRef }, ttl);
}

function maySend(sentAt: number[], now: number): boolean {
  const [latest = -Infinity] = sentAt;
  return now >= latest + LEAST_GAP_MS && now >= (sentAt[MAX_A_DAY - 1] ?? -Infinity) + DAY;
}

/** The address comes from the orders' own details, so nobody else can be written to. */
export async function sendOrderLinks(deps: DeliveryDeps, merchant: Merchant, mailbox: string): Promise<void> {
  const { buyers, mailer, clock } = deps;
  const { merchantKey } = merchant;
  const now = clock.now();
  const record = await readMailbox(buyers, { merchantKey, mailbox });
  if (!mailer || !record || !maySend(record.sentAt, now)) return;
  const found = await Promise.all(
    record.orders.map(async ({ invoiceNumber }) => {
      const order = await readOrder(deps.orders, merchantKey, invoiceNumber);
      const buyer = order && (await readBuyerDetails(deps, order));
      return buyer ? [{ order, to: buyer.email }] : [];
    }),
  ).then((each) => each.flat());
  if (!found[0]) return;

  // Counted before it is sent, so that requests made together send one email.
  const { item, changed } = await changeMailbox(buyers, record, (each) =>
    maySend(each.sentAt, now) ? { ...each, sentAt: [now, ...each.sentAt].slice(0, MAX_A_DAY) } : undefined,
  );
  if (!item || !changed) return;
  const orders = found.map(({ order }) => order);
  const content = orderLinksEmail(merchant, deps.publicUrl, orders);
  const outcome = await mailer.send(merchant, {
    ...content,
    to: found[0].to,
    audience: 'buyer',
    isTest: orders.every(isTest),
  });
  deps.log.info('Order links asked for', { status: outcome });
}
