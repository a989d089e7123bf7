import { Webhook } from 'standardwebhooks';
import { readBuyerDetails } from '../buyers/store';
import type { WebhookSecret } from '../merchants/secrets';
import { eventBody } from '../orders/event';
import { DAY, epochSeconds, HOUR, MINUTE, SECOND } from '../platform/clock';
import { InputError, isErrorNamed } from '../platform/errors';
import type { GuardedFetch } from '../platform/guarded-fetch';
import { retryAfterMs } from '../platform/http';
import type { DeliveryResult, Destination } from './destination';

const WEBHOOK_TIMEOUT_MS = 15 * SECOND;
const ALARM_AFTER_MS = 15 * MINUTE;

/** Posts one Standard Webhooks message, signed with each secret that is still in use. */
export async function postWebhook(
  fetch: GuardedFetch,
  { url, secrets, now }: { url: string; secrets: WebhookSecret[]; now: number },
  message: { id: string },
): Promise<DeliveryResult> {
  const body = JSON.stringify(message);
  const signatures = secrets
    .filter(({ retiresAt = Infinity }) => now < retiresAt)
    .map(({ secret }) => new Webhook(secret).sign(message.id, new Date(now), body));
  if (signatures.length === 0) return { ok: false, summary: 'The merchant has no webhook secret.' };

  try {
    const response = await fetch(url, {
      method: 'POST',
      body,
      signal: AbortSignal.timeout(WEBHOOK_TIMEOUT_MS),
      headers: {
        'content-type': 'application/json',
        'user-agent': 'chatshop',
        'webhook-id': message.id,
        'webhook-timestamp': String(epochSeconds(now)),
        'webhook-signature': signatures.join(' '),
      },
    });
    await response.body?.cancel();
    return {
      ok: response.ok,
      summary: `HTTP ${response.status}`,
      retryAfterMs: retryAfterMs(response.headers, now),
    };
  } catch (error) {
    const unreachable = isErrorNamed(error, 'TimeoutError') ? 'No answer in time.' : 'Could not connect.';
    return { ok: false, summary: error instanceof InputError ? error.message : unreachable };
  }
}

export const webhook: Destination = {
  name: 'webhook',
  timeoutMs: WEBHOOK_TIMEOUT_MS,
  retryDelaysMs: [
    30 * SECOND,
    2 * MINUTE,
    5 * MINUTE,
    15 * MINUTE,
    30 * MINUTE,
    HOUR,
    2 * HOUR,
    4 * HOUR,
    8 * HOUR,
  ],
  retryForMs: 3 * DAY,
  wants: ({ handoff }) => handoff.webhookUrl !== undefined,

  async send(deps, { handoff: { webhookUrl: url = '' } }, order, event) {
    const { clock, log } = deps;
    const [buyer, secrets] = await Promise.all([
      readBuyerDetails(deps, order),
      deps.payu.secrets(order.merchantKey),
    ]);
    const endpoint = { url, secrets: secrets?.webhookSecrets ?? [], now: clock.now() };
    const result = await postWebhook(deps.fetch, endpoint, eventBody(order, event, buyer));

    const { attempts, since = event.at } = event.deliveries.webhook ?? {};
    const fields = { eventId: event.id, attempt: attempts, reason: result.summary };
    if (result.ok && event.type === 'order.paid') log.count('OrdersDelivered', fields);
    else if (result.ok) log.info('Event delivered', fields);
    else if (clock.now() >= since + ALARM_AFTER_MS) log.count('OrdersUndelivered', fields);
    else log.warn('Delivery failed', fields);
    return result;
  },

  onDelivered: (order, { type }, now) =>
    type === 'order.paid' ? { ...order, deliveredAt: order.deliveredAt ?? now } : order,
};
