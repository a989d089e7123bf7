import type { Merchant } from '../merchants/merchant';
import { bucketOf, type QuotaDeps, spendPayuCheck } from '../merchants/quota';
import type { Merchants } from '../merchants/store';
import { hasValidReverseHash } from '../payu/hashes';
import { type PayuEvent, readPayuEvent } from '../payu/webhook';
import { MINUTE } from '../platform/clock';
import { ShopError } from '../platform/errors';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import type { OrderDeps } from './deps';
import { captures, type Order } from './order';
import { withCheckDueBy } from './schedule';
import { settleOrder } from './settle';
import { changeOrder, readOrder, readOrderByPayment, rereadOrder } from './store';

const MAX_EVENT_BYTES = 64 * 1024;

export interface NotifyDeps extends OrderDeps, QuotaDeps {
  merchants: Merchants;
}

const received = (): HttpResponse => jsonResponse(200, { ok: true });
const refused = (status: number, errorCode: string, message: string): HttpResponse =>
  jsonResponse(status, { ok: false, errorCode, message });

/** If PayU cannot be asked now, or does not yet agree with its own event, the sweeper asks again shortly. */
async function checkNowOrSchedule(deps: NotifyDeps, seen: Order, ask: () => Promise<boolean>): Promise<void> {
  const isSettled = await ask().catch((error: unknown) => {
    if (error instanceof ShopError) return false;
    throw error;
  });
  if (isSettled) return;
  const soon = deps.clock.now() + MINUTE;
  await changeOrder(deps.orders, await rereadOrder(deps.orders, seen), (order) =>
    (order.nextCheckAt ?? Infinity) > soon ? withCheckDueBy(order, soon) : undefined,
  );
}

async function onPayment(
  deps: NotifyDeps,
  merchant: Merchant,
  event: PayuEvent,
  addressBucket: string,
): Promise<HttpResponse> {
  const accounts = Object.values((await deps.payu.secrets(merchant.merchantKey))?.payu ?? {});
  if (
    !hasValidReverseHash(
      event,
      accounts.flatMap(({ salt, clientSecret }) => [salt, clientSecret]),
    )
  ) {
    deps.log.warn('Refused a payment event with a bad hash');
    return refused(401, 'INVALID_INPUT', 'The hash does not match.');
  }
  // The account's other sales channels report here too, and name no order of ours.
  const order = await readOrder(deps.orders, merchant.merchantKey, event.udf1 ?? '');
  const payuId = event.mihpayid?.trim();
  if (!order || captures(order).some((capture) => capture.payuId === payuId)) return received();

  await checkNowOrSchedule(deps, order, async () => {
    // A buyer's browser is sent the same signed fields, so even a valid event can be replayed at will.
    // But an order's first signed success took real money to make, so no one else's calls may crowd it out.
    const isFirstSuccess = event.status === 'success' && captures(order).length === 0;
    await spendPayuCheck(deps, merchant, {
      invoiceNumber: order.invoiceNumber,
      by: 'webhook',
      addressBucket: isFirstSuccess ? undefined : addressBucket,
    });
    const settled = await settleOrder(deps, order, event.txnid ? { txnId: event.txnid } : undefined);
    const attempt = settled.attempts.find((each) => each.payuId === payuId);
    return event.status === 'success' ? attempt?.outcome === 'captured' : attempt !== undefined;
  });
  return received();
}

/** Refund events are unsigned, so one is never more than a metered reason to ask PayU. */
async function onRefund(
  deps: NotifyDeps,
  merchant: Merchant,
  event: PayuEvent,
  addressBucket: string,
): Promise<HttpResponse> {
  const order = await readOrderByPayment(deps.orders, merchant.merchantKey, event.mihpayid?.trim() ?? '');
  if (!order) return received();
  await checkNowOrSchedule(deps, order, async () => {
    await spendPayuCheck(deps, merchant, {
      invoiceNumber: order.invoiceNumber,
      by: 'webhook',
      addressBucket,
    });
    const { refunds } = await settleOrder(deps, order);
    return refunds.some(({ requestId, state }) => requestId === event.request_id && state !== 'pending');
  });
  return received();
}

/** PayU's webhook. It goes on working for a suspended merchant, whose open orders must still settle. */
export async function handlePayuEvent(notify: NotifyDeps, request: HttpRequest): Promise<HttpResponse> {
  if (request.body.length > MAX_EVENT_BYTES) return refused(413, 'INVALID_INPUT', 'The body is over 64 KB.');
  const event = await readPayuEvent(request);
  if (!event) return refused(400, 'INVALID_INPUT', 'The body is neither a form nor a JSON object.');

  const merchant = await notify.merchants.byKey(request.query.get('merchantKey') ?? event.key ?? '');
  if (!merchant) return refused(404, 'MERCHANT_NOT_FOUND', 'No merchant has this key.');
  const deps = { ...notify, log: notify.log.with({ merchantKey: merchant.merchantKey }) };

  const addressBucket = bucketOf(request.sourceIp);
  if (event.action?.toLowerCase() === 'refund') return onRefund(deps, merchant, event, addressBucket);
  // Disputes are handled in PayU's dashboard.
  if (event.event === 'dispute') return received();
  return onPayment(deps, merchant, event, addressBucket);
}
