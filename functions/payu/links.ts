import * as z from 'zod';
import { PayuError } from './errors';
import { fromPayuAmount, type PayuCustomer, toPayuAmount, toPayuTime } from './formats';
import { authFailure, failure, type PayuSession, readAs, send } from './gateway';
import { withToken } from './token';

const envelope = z.object({
  status: z.string(),
  message: z.string().nullish(),
  result: z.unknown().optional(),
});

const linkResult = z.object({
  paymentLink: z.url({ protocol: /^https?$/ }),
  totalAmount: z.string(),
  totalAmountCollected: z.string().nullish(),
  active: z.boolean().nullish(),
  status: z.string().nullish(),
  udf: z.object({ udf1: z.string().nullish() }).nullish(),
});

export interface Invoice {
  invoiceNumber: string;
  currency: string;
}

export interface NewLink extends Invoice {
  total: number;
  description: string;
  expiresAt: number;
  customer?: PayuCustomer;
  successUrl: string;
  failureUrl: string;
}

export interface PayuLink {
  url: string;
  /** Undefined if PayU's figure is not a whole number of minor units. */
  total: number | undefined;
  /** Our invoice number, where PayU echoes it. */
  udf1: string | undefined;
  isActive: boolean;
  hasCollected: boolean;
}

interface LinksReply {
  ok: boolean;
  missing: boolean;
  message: string;
  result: unknown;
}

export async function callLinks(
  session: PayuSession,
  operation: string,
  method: string,
  path: string,
  body?: object,
): Promise<LinksReply> {
  const { environment, merchantId } = session.account;
  const url = `${session.payu.endpoints[environment].links}/payment-links${path}`;
  // PayU's samples name the MID header one way and its tables another.
  const headers = { 'content-type': 'application/json', merchantId, mid: merchantId };
  const reply = await withToken(session, operation, (token) =>
    send(session, operation, url, {
      method,
      headers: { ...headers, authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
    }),
  );
  const { status, message, result } = readAs(session, operation, envelope, reply.body);
  if (/unavailable for merchantId/i.test(message ?? ''))
    throw await authFailure(session, operation, reply.status);
  return {
    ok: reply.status === 200 && status === '0',
    missing: /link not found/i.test(message ?? ''),
    message: message ?? '',
    result,
  };
}

function toLink(session: PayuSession, operation: string, result: unknown, currency: string): PayuLink {
  const link = readAs(session, operation, linkResult, result);
  return {
    url: link.paymentLink,
    total: fromPayuAmount(link.totalAmount, currency),
    udf1: link.udf?.udf1 ?? undefined,
    isActive: link.active !== false && !/^(inactive|expired|cancelled)$/i.test(link.status ?? ''),
    hasCollected: Number(link.totalAmountCollected) > 0,
  };
}

async function postLink(session: PayuSession, link: NewLink): Promise<PayuLink> {
  const reply = await callLinks(session, 'create', 'POST', '', {
    invoiceNumber: link.invoiceNumber,
    subAmount: Number(toPayuAmount(link.total, link.currency)),
    currency: link.currency.toUpperCase(),
    description: link.description,
    source: 'API',
    expiryDate: toPayuTime(link.expiresAt),
    customer: link.customer,
    // Webhooks and verify_payment carry no invoice number, but they do carry this.
    udf: { udf1: link.invoiceNumber },
    maxPaymentsAllowed: 1,
    isPartialPaymentAllowed: false,
    isAmountFilledByCustomer: false,
    // PayU's reference and its FAQ spell these differently.
    successURL: link.successUrl,
    successUrl: link.successUrl,
    failureURL: link.failureUrl,
    failureUrl: link.failureUrl,
  });
  if (reply.ok) return toLink(session, 'create', reply.result, link.currency);
  if (/already exists/i.test(reply.message)) throw new PayuError('unknown');
  throw failure(session, 'create', 'refused');
}

/** Safe to repeat: if this call or an earlier one made the link unseen, it is found by its invoice number. */
export async function createLink(session: PayuSession, link: NewLink): Promise<PayuLink> {
  try {
    return await postLink(session, link);
  } catch (error) {
    const existing =
      error instanceof PayuError && error.failure === 'unknown' && (await readLink(session, link));
    if (!existing) throw error;
    return existing;
  }
}

export async function readLink(session: PayuSession, invoice: Invoice): Promise<PayuLink | undefined> {
  const reply = await callLinks(session, 'read', 'GET', `/${invoice.invoiceNumber}`);
  if (reply.ok) return toLink(session, 'read', reply.result, invoice.currency);
  if (reply.missing) return undefined;
  throw failure(session, 'read', 'refused');
}

/** Returns the link as PayU then reports it. A paid or expired link refuses the update, which the read explains. */
export async function deactivateLink(session: PayuSession, invoice: Invoice): Promise<PayuLink | undefined> {
  await callLinks(session, 'cancel', 'PUT', `/${invoice.invoiceNumber}`, { active: false });
  return readLink(session, invoice);
}
