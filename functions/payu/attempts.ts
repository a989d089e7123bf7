import * as z from 'zod';
import { DAY } from '../platform/clock';
import { PayuError } from './errors';
import { fromPayuTime, toPayuTime } from './formats';
import { failure, type PayuSession, readAs } from './gateway';
import { callLinks, type Invoice } from './links';

const ATTEMPTS_PER_PAGE = 50;
const MAX_ATTEMPT_PAGES = 5;

const attemptRow = z.object({
  transactionId: z.string(),
  merchantReferenceId: z.string(),
  status: z.string(),
  createdOn: z.string().nullish(),
});

const rowWithTxnId = z.object({ merchantReferenceId: z.string().min(1) });

const attemptsResult = z.union([
  z.object({ pages: z.coerce.number().catch(1), data: z.array(z.unknown()).nullable() }),
  z.tuple([]).transform(() => ({ pages: 0, data: [] })),
]);

/** A row of a link's attempts. It is a reason to ask `verify_payment`, and proves nothing. */
export interface ListedAttempt {
  payuId: string;
  txnId: string;
  status: string;
  startedAt: number | undefined;
}

export interface AttemptList {
  attempts: ListedAttempt[];
  /** From rows that could not be read otherwise. */
  otherTxnIds: string[];
  /** Why the list may lack attempts. A partial list never shows that an order is unpaid. */
  failure?: PayuError;
}

type DatedInvoice = Invoice & { createdAt: number; expiresAt: number };

async function* attemptRows(
  session: PayuSession,
  { invoiceNumber, createdAt, expiresAt }: DatedInvoice,
): AsyncGenerator<unknown> {
  const day = (time: number): string => toPayuTime(time).slice(0, 10);
  // A day to spare at the end, as PayU does not say whether the last day counts.
  const dates = `dateFrom=${day(createdAt)}&dateTo=${day(Math.min(session.clock.now(), expiresAt + DAY) + DAY)}`;

  for (let page = 0, pages = 1; page < pages; page++) {
    if (page === MAX_ATTEMPT_PAGES) throw failure(session, 'attempts', 'unknown');
    const path = `/${invoiceNumber}/txns?${dates}&pageSize=${ATTEMPTS_PER_PAGE}&pageOffset=${page}`;
    const reply = await callLinks(session, 'attempts', 'GET', path);
    if (reply.missing) return;
    if (!reply.ok) throw failure(session, 'attempts', 'refused');
    const result = readAs(session, 'attempts', attemptsResult, reply.result);
    pages = result.pages;
    yield* result.data ?? [];
  }
}

/** As much of a link's attempts as PayU gives. A failed call or a bad row is reported in the result, not thrown. */
export async function listAttempts(session: PayuSession, invoice: DatedInvoice): Promise<AttemptList> {
  const attempts = new Map<string, ListedAttempt>();
  const list: Omit<AttemptList, 'attempts'> = { otherTxnIds: [] };
  try {
    for await (const row of attemptRows(session, invoice)) {
      const { data } = attemptRow.safeParse(row);
      if (data) {
        const { transactionId: payuId, merchantReferenceId: txnId, status, createdOn } = data;
        attempts.set(payuId, {
          payuId,
          txnId,
          status: status.toLowerCase(),
          startedAt: fromPayuTime(createdOn),
        });
      } else {
        list.failure ??= failure(session, 'attempts', 'unknown');
        const txnId = rowWithTxnId.safeParse(row).data?.merchantReferenceId;
        if (txnId) list.otherTxnIds.push(txnId);
      }
    }
  } catch (error) {
    if (!(error instanceof PayuError)) throw error;
    list.failure = error;
  }
  return { ...list, attempts: [...attempts.values()] };
}
