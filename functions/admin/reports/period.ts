import type { TaxDocument } from '../../invoices/document';
import { merchantDocumentRecords, openDocument } from '../../invoices/store';
import { captures, type Order } from '../../orders/order';
import { merchantOrders } from '../../orders/store';
import { chunks, collect, sum } from '../../platform/collections';
import type { AdminContext } from '../context';
import { dayRange } from '../orders/select';

const DECRYPTS_AT_ONCE = 20;

export interface Period {
  /** Days on the merchant's calendar, inclusive. */
  since: string;
  until: string;
  /** A report never mixes the two. */
  environment: Order['payu']['environment'];
}

/** Money that PayU took or gave back. `other` is a second or wrong-amount payment, which is no sale. */
export interface Movement {
  order: Order;
  at: number;
  kind: 'sale' | 'refund' | 'other_captured' | 'other_returned';
  amount: number;
}

function capturesOf(order: Order): Movement[] {
  return captures(order).map(({ payuId, amount = 0, startedAt }) => {
    const seen = order.history.find(
      (entry) => entry.payuId === payuId && entry.trigger.startsWith('captured'),
    );
    return {
      order,
      at: seen?.at ?? startedAt,
      kind: payuId === order.payuId ? 'sale' : 'other_captured',
      amount,
    };
  });
}

/** 1.0.0 stored no time on a refund. The order's events have it, for all that was refunded of the total. */
function undatedRefundsOf(order: Order): Movement[] {
  const undated = order.refunds.filter(
    ({ state, succeededAt }) => state === 'succeeded' && succeededAt === undefined,
  );
  const ofTotal = order.refundedAmount - sum((order.credits ?? []).map(({ amount }) => amount));
  const announced = order.events.filter(
    ({ type, refundedAmount }) => type === 'order.refunded' && refundedAmount <= ofTotal,
  );
  const others = sum(undated.map(({ amount }) => amount)) - ofTotal;
  const lastCaptureAt = Math.max(...capturesOf(order).map(({ at }) => at));
  return [
    ...announced.map(({ at, refundedAmount }, index): Movement => {
      return {
        order,
        at,
        kind: 'refund',
        amount: refundedAmount - (announced[index - 1]?.refundedAmount ?? 0),
      };
    }),
    { order, at: lastCaptureAt, kind: 'other_returned', amount: others },
  ];
}

function refundsOf(order: Order): Movement[] {
  return order.refunds.flatMap(({ succeededAt: at, requestId, amount }): Movement[] => {
    if (at === undefined) return [];
    const credited = order.credits?.find((credit) => credit.requestId === requestId)?.amount ?? 0;
    return [
      { order, at, kind: 'refund', amount: credited },
      { order, at, kind: 'other_returned', amount: amount - credited },
    ];
  });
}

/** An order of any age can be refunded, so this reads every order placed up to the period's end. */
export async function movementsIn({ orders, merchant }: AdminContext, period: Period): Promise<Movement[]> {
  const range = dayRange(merchant, period);
  const found: Movement[] = [];
  for await (const order of merchantOrders(orders, merchant.merchantKey, { to: range.to })) {
    if (order.payu.environment !== period.environment) continue;
    const all = [...capturesOf(order), ...undatedRefundsOf(order), ...refundsOf(order)];
    found.push(...all.filter(({ amount, at }) => amount !== 0 && range.includes(at)));
  }
  return found;
}

/** Oldest first. */
export async function documentsIn(context: AdminContext, period: Period): Promise<TaxDocument[]> {
  const range = dayRange(context.merchant, period);
  const records = await collect(
    merchantDocumentRecords(context.invoices, context.merchant.merchantKey, range),
  );
  const wanted = records.filter(
    ({ livemode, issuedAt }) =>
      livemode === (period.environment === 'production') && range.includes(issuedAt),
  );
  const documents: (TaxDocument | undefined)[] = [];
  for (const batch of chunks(wanted, DECRYPTS_AT_ONCE))
    documents.push(...(await Promise.all(batch.map((record) => openDocument(context, record)))));
  return documents.filter((document) => document !== undefined);
}
