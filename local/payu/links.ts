import * as z from 'zod';
import { DAY, SECOND } from '../../functions/platform/clock';
import type { Context } from './context';
import { readExpiry } from './create-link';
import { istOffsetText, istText, parseIst, rupeeNumber } from './formats';
import { type Account, type Attempt, isFullyPaid, type Link, STATUS_OF } from './ledger';
import { linkStatus, linkSuccess, readView } from './link-views';
import { linkFailure } from './oauth';
import type { Switches } from './switches';

const updateSchema = z.object({
  active: z.boolean().optional(),
  expiry: z.string().optional(),
  expiryDate: z.string().optional(),
});

const pagingSchema = z.object({
  pageSize: z.coerce.number().int().min(1).default(10),
  pageOffset: z.coerce.number().int().min(0).default(0),
  order: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['asc', 'desc']))
    .default('desc'),
});

export async function updateLink(context: Context, link: Link, body: unknown): Promise<Response> {
  const { data } = updateSchema.safeParse(body);
  if (!data) return linkFailure('body is invalid.', 400);
  if (isFullyPaid(link)) return linkFailure('Cannot update a payment link that has already been paid.');
  const expiry = data.expiry ?? data.expiryDate;
  const expiresAt = expiry === undefined ? link.expiresAt : readExpiry(context, expiry);
  if (typeof expiresAt === 'string') return linkFailure(expiresAt);
  Object.assign(link, { expiresAt, active: data.active ?? link.active });
  await context.commit();
  return linkSuccess(readView(context, link), 'paymentLink updated');
}

interface Page<Row> {
  paging: { pageSize: number; pages: number; rows: number; pageOffset: number };
  found: Row[];
}

/** The rows made on the asked days (India's), or the sentence that refuses the query. `pageOffset` counts pages. */
function pageOf<Row extends { createdAt: number }>(
  { switches }: Context,
  query: URLSearchParams,
  rows: Row[],
): Page<Row> | string {
  const [from, to] = ['dateFrom', 'dateTo'].map((name) => parseIst(`${query.get(name)} 00:00:00`));
  if (from === undefined || to === undefined) return 'dateFrom and dateTo are required as yyyy-MM-dd.';
  if (to < from || to - from > switches.txnsMaxSpanDays * DAY) return 'The date range is invalid.';
  const { data } = pagingSchema.safeParse(Object.fromEntries(query));
  if (!data) return 'The paging parameters are invalid.';
  const { pageSize, pageOffset, order } = data;
  const matching = rows.filter(({ createdAt }) => from <= createdAt && createdAt < to + DAY);
  if (order === 'desc') matching.reverse();
  return {
    paging: { pageSize, pages: Math.ceil(matching.length / pageSize), rows: matching.length, pageOffset },
    found: matching.slice(pageOffset * pageSize, (pageOffset + 1) * pageSize),
  };
}

function rowStatus({ state }: Attempt, { initiatedTxns }: Switches): string {
  if (state === 'initiated') return initiatedTxns;
  if (state === 'userCancelled') return state;
  return STATUS_OF[state] === 'failure' ? 'failed' : STATUS_OF[state];
}

export function listAttempts(context: Context, link: Link, query: URLSearchParams): Response {
  const { clock, switches } = context;
  const listed = link.attempts.filter(
    ({ createdAt, state }) =>
      createdAt + switches.txnsLagSeconds * SECOND <= clock.now() &&
      (state !== 'initiated' || switches.initiatedTxns !== 'unlisted'),
  );
  const page = pageOf(context, query, listed);
  if (typeof page === 'string') return linkFailure(page, 400);
  if (page.paging.rows === 0 && switches.emptyTxns === 'emptyResult') return linkSuccess([]);
  const data = page.found.map((attempt) => ({
    createdOn: `${istText(attempt.createdAt)}.0`,
    transactionId: attempt.listedWithoutId ? null : attempt.payuId,
    merchantReferenceId: attempt.txnId,
    paymentId: null,
    settledAmount: rupeeNumber(attempt.amount + (switches.txnsFee === 'included' ? attempt.fee : 0)),
    customerEmail: link.customer?.email ?? null,
    status: rowStatus(attempt, switches),
    mode: 'UPI',
    bankCode: 'UPI',
    cardNum: null,
    subscriptionDetails: null,
  }));
  return linkSuccess({ ...page.paging, data });
}

export function listLinks(context: Context, account: Account, query: URLSearchParams): Response {
  const search = query.get('searchText') ?? '';
  const links = context.ledger.links.filter(
    (link) =>
      link.account.merchantId === account.merchantId &&
      `${link.invoiceNumber} ${link.description}`.includes(search),
  );
  const page = pageOf(context, query, links);
  if (typeof page === 'string') return linkFailure(page, 400);
  const paymentLinksList = page.found.map((link) => ({
    invoiceNumber: link.invoiceNumber,
    description: link.description,
    createDate: istOffsetText(link.createdAt),
    paymentLinkURL: link.url,
    customerName: link.customer?.name ?? null,
    amount: rupeeNumber(link.totalAmount),
    active: link.active,
    expiry: istOffsetText(link.expiresAt),
    status: linkStatus(context, link),
  }));
  return linkSuccess({ ...page.paging, paymentLinksList });
}
