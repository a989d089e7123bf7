import { Webhook } from 'standardwebhooks';
import type { WebhookSecret } from '../merchants/secrets';
import { epochSeconds, SECOND } from '../platform/clock';
import { InputError, isErrorNamed } from '../platform/errors';
import type { GuardedFetch } from '../platform/guarded-fetch';
import { retryAfterMs } from '../platform/http';

export const WEBHOOK_TIMEOUT_MS = 15 * SECOND;

export interface WebhookResult {
  ok: boolean;
  /** For the operator. It never quotes the endpoint's reply, which could echo the buyer's details. */
  summary: string;
  retryAfterMs: number;
}

/** Posts one Standard Webhooks message, signed with each secret that is still in use. */
export async function postWebhook(
  fetch: GuardedFetch,
  { url, secrets, now }: { url: string; secrets: WebhookSecret[]; now: number },
  message: { id: string },
): Promise<WebhookResult> {
  const body = JSON.stringify(message);
  const signatures = secrets
    .filter(({ retiresAt = Infinity }) => now < retiresAt)
    .map(({ secret }) => new Webhook(secret).sign(message.id, new Date(now), body));
  if (signatures.length === 0)
    return { ok: false, summary: 'The merchant has no webhook secret.', retryAfterMs: 0 };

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
    return { ok: false, summary: error instanceof InputError ? error.message : unreachable, retryAfterMs: 0 };
  }
}
