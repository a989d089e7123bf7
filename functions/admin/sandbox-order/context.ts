import { randomBytes } from 'node:crypto';
import type { Merchant } from '../../merchants/merchant';
import { returnUrl } from '../../merchants/urls';
import { toPayuCustomer } from '../../payu/formats';
import type { PayuSession } from '../../payu/gateway';
import { type NewLink, readLink } from '../../payu/links';
import { MINUTE } from '../../platform/clock';
import { parseJson } from '../../platform/json';
import { type Runtime, setting } from '../../platform/runtime';
import type { AdminContext } from '../context';
import { payuSessionOf } from '../merchants/payu-account';
import type { Observed } from './observations';

export const TEST_BUYER = {
  firstName: 'Sandbox',
  lastName: 'Buyer',
  email: 'buyer@example.com',
  phone: '9876543210',
};

export interface Reply {
  status: number;
  body: { message?: string; error?: string; result?: { status?: string } | null } | undefined;
}

/** The client that ships, with PayU's latest raw reply to each HTTP method kept beside it. */
export interface SandboxContext {
  runtime: Runtime;
  merchant: Merchant;
  session: PayuSession;
  last: Partial<Record<string, Reply>>;
  observed: Observed;
}

export function sandboxContext(context: AdminContext): SandboxContext {
  const { runtime, merchant } = context;
  const last: SandboxContext['last'] = {};
  const recording: typeof fetch = async (url, init) => {
    const response = await runtime.fetch(url, init);
    const body = parseJson(await response.clone().text()) as Reply['body'];
    last[init?.method ?? 'GET'] = { status: response.status, body };
    return response;
  };
  return {
    runtime,
    merchant,
    last,
    observed: {},
    session: payuSessionOf({ ...context, payu: { ...context.payu, fetch: recording } }),
  };
}

export function describeReply(reply: Reply | undefined): string {
  const words = reply?.body?.message ?? reply?.body?.error;
  return `HTTP ${reply?.status}, ${words ? JSON.stringify(words) : 'no message'}`;
}

export async function rawLinkStatus(
  { session, merchant, last }: SandboxContext,
  invoiceNumber: string,
): Promise<string> {
  await readLink(session, { invoiceNumber, currency: merchant.currency });
  return JSON.stringify(last.GET?.body?.result?.status ?? null);
}

export function linkWithNoOrder(
  { runtime, merchant }: SandboxContext,
  total: number,
  minutes: number,
): NewLink {
  const invoiceNumber = `TEST${randomBytes(6).toString('hex').toUpperCase()}`;
  const publicUrl = setting(runtime, 'PUBLIC_URL');
  return {
    invoiceNumber,
    total,
    currency: merchant.currency,
    description: 'Sandbox check',
    expiresAt: runtime.clock.now() + minutes * MINUTE,
    customer: toPayuCustomer({ ...TEST_BUYER, name: `${TEST_BUYER.firstName} ${TEST_BUYER.lastName}` }),
    successUrl: returnUrl(merchant, publicUrl, invoiceNumber, 'success'),
    failureUrl: returnUrl(merchant, publicUrl, invoiceNumber, 'failure'),
  };
}
