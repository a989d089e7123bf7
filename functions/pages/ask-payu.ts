// This function holds no PayU secret, so the order worker asks for it.
import { bucketOf } from '../merchants/quota';
import type { OrderDeps } from '../orders/deps';
import type { Order } from '../orders/order';
import { wasJustChecked } from '../orders/schedule';
import { rereadOrder } from '../orders/store';
import { SECOND } from '../platform/clock';

export type CheckDeps = Pick<OrderDeps, 'orders' | 'jobs' | 'clock' | 'log'>;

/** Well inside the function's timeout. */
const ANSWER_WAIT_MS = 10 * SECOND;
const FIRST_PAUSE_MS = 100;

/** If the job is lost, the sweeper still asks. */
async function queueCheck(
  { jobs, log }: CheckDeps,
  { merchantKey, invoiceNumber }: Order,
  sourceIp: string,
  newerThan?: number,
): Promise<void> {
  await jobs
    .send([{ merchantKey, invoiceNumber, askedFrom: bucketOf(sourceIp), newerThan }])
    .catch(() =>
      log.warn('Could not queue a check, which waits for the sweeper', { merchantKey, invoiceNumber }),
    );
}

export async function haveOrderChecked(deps: CheckDeps, order: Order, sourceIp: string): Promise<void> {
  if (!wasJustChecked(order, deps.clock.now())) await queueCheck(deps, order, sourceIp);
}

/** The order once PayU has been asked anew, or undefined if no answer comes in time. */
export async function awaitOrderCheck(
  deps: CheckDeps,
  seen: Order,
  sourceIp: string,
): Promise<Order | undefined> {
  const { clock, orders } = deps;
  const { checkedAt = 0 } = seen;
  const deadline = clock.now() + ANSWER_WAIT_MS;
  await queueCheck(deps, seen, sourceIp, checkedAt);
  for (let pause = FIRST_PAUSE_MS; clock.now() < deadline; pause = Math.min(pause * 1.5, SECOND)) {
    await clock.sleep(pause);
    const order = await rereadOrder(orders, seen);
    if ((order.checkedAt ?? 0) > checkedAt) return order;
  }
  return undefined;
}
