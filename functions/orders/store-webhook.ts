import { orderStoreOf } from '../merchants/config/order-store';
import type { SecretReader } from '../merchants/secrets';
import type { Merchants } from '../merchants/store';
import { isSignedByShopify, isSignedByWooCommerce, isWooCommercePing } from '../merchants/store-signatures';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { isRecord, parseJson } from '../platform/json';
import type { Log } from '../platform/log';
import type { Queue } from '../platform/queue';
import { invoiceNumberIn } from '../stores/orders/woocommerce';
import type { OrderJob } from './deps';
import { INVOICE_NUMBER_PATTERN } from './order';

interface WebhookDeps {
  merchants: Merchants;
  secrets: SecretReader<'store'>;
  jobs: Queue<OrderJob>;
  log: Log;
}

const RECEIVERS = {
  shopify: {
    isSigned: isSignedByShopify,
    invoiceNumberIn: (order: unknown): unknown => isRecord(order) && order.source_identifier,
  },
  woocommerce: { isSigned: isSignedByWooCommerce, invoiceNumberIn },
};

/** An event is only a reason to read the store's order again, so repeats and reordering do no harm. */
export async function receiveStoreEvent(
  { merchants, secrets, jobs, log }: WebhookDeps,
  request: HttpRequest,
): Promise<HttpResponse> {
  const merchant = await merchants.byKey(request.query.get('merchantKey') ?? '');
  const store = merchant && orderStoreOf(merchant);
  if (!store)
    return jsonResponse(404, { ok: false, message: 'No merchant with handoff.store has this key.' });
  if (isWooCommercePing(request)) return jsonResponse(200, { ok: true });

  const { merchantKey } = merchant;
  const receiver = RECEIVERS[store.platform];
  if (!receiver.isSigned(request, (await secrets(merchant)) ?? {})) {
    log.warn('Store event refused', { merchantKey, status: 401 });
    return jsonResponse(401, {
      ok: false,
      message: "The signature is not made with the merchant's store secret.",
    });
  }
  // The store's own orders come here too, and a store turns off a webhook that is refused.
  const invoiceNumber = receiver.invoiceNumberIn(parseJson(request.body.toString()));
  if (typeof invoiceNumber === 'string' && INVOICE_NUMBER_PATTERN.test(invoiceNumber))
    await jobs.send([{ merchantKey, invoiceNumber, changedInStore: true }]);
  return jsonResponse(200, { ok: true });
}
