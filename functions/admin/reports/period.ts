import type { TaxDocument } from '../../invoices/document';
import { type DocumentRecord, merchantDocumentRecords, openDocument } from '../../invoices/store';
import { captures, type Order } from '../../orders/order';
import { openLists } from '../../orders/read-lists';
import { merchantOrders } from '../../orders/store';
import { chunks, sum } from '../../platform/collections';
import type { AdminContext } from '../context';
import { dayRange } from '../orders/select';
import { requireTime } from '../time-limit';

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

/** Reads only the orders that were paid in the period, or had a refund or an extra payment in it. */
export async function movementsIn(context: AdminContext, period: Period): Promise<Movement[]> {
  const { orders, merchant } = context;
  const range = dayRange(merchant, period);
  const lists = await openLists(context, merchant.merchantKey);
  const sources = [
    merchantOrders(orders, merchant.merchantKey, { ...range, by: 'paidAt' }),
    lists('dated', range),
  ];
  const found = new Map<string, Movement[]>();
  for (const source of sources) {
    for await (const order of source) {
      requireTime(context);
      if (order.payu.environment === period.environment)
        found.set(order.pk, [...capturesOf(order), ...undatedRefundsOf(order), ...refundsOf(order)]);
    }
  }
  return [...found.values()].flat().filter(({ amount, at }) => amount !== 0 && range.includes(at));
}

/** Oldest first. */
export async function documentsIn(context: AdminContext, period: Period): Promise<TaxDocument[]> {
  const range = dayRange(context.merchant, period);
  const wanted: DocumentRecord[] = [];
  for await (const record of merchantDocumentRecords(context.invoices, context.merchant.merchantKey, range)) {
    requireTime(context);
    if (record.livemode === (period.environment === 'production') && range.includes(record.issuedAt))
      wanted.push(record);
  }
  const documents: (TaxDocument | undefined)[] = [];
  for (const batch of chunks(wanted, DECRYPTS_AT_ONCE)) {
    requireTime(context);
    documents.push(...(await Promise.all(batch.map((record) => openDocument(context, record)))));
  }
  return documents.filter((document) => document !== undefined);
}
