import { sourceWithChanges, supportsLookup } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import type { SecretReader } from '../../merchants/secrets';
import type { Merchants } from '../../merchants/store';
import type { Clock } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../../platform/http';
import type { Log } from '../../platform/log';
import type { Queue } from '../../platform/queue';
import type { Table } from '../../platform/table';
import { changesReceiver } from '../changes/receiver';
import type { CatalogJob } from '../sync/jobs';
import type { Receiver } from './receiver';
import { STORE_RECEIVERS } from './stores';

interface WebhookDeps {
  merchants: Merchants;
  secrets: SecretReader<'catalog'>;
  products: Table;
  queue: Queue<CatalogJob>;
  clock: Clock;
  log: Log;
}

function receiverFor(merchant: Merchant, deps: WebhookDeps): Receiver | undefined {
  const { catalog } = merchant;
  switch (catalog.source.kind) {
    case 'api':
      return supportsLookup(catalog) ? STORE_RECEIVERS[catalog.source.platform] : undefined;
    case 'database':
      return sourceWithChanges(catalog)?.changes.webhook ? changesReceiver({ ...deps, merchant }) : undefined;
    default:
      return undefined;
  }
}

/** Checks an event's signature and queues its work. Senders allow only a few seconds, so nothing else is done. */
export async function receiveCatalogEvent(deps: WebhookDeps, request: HttpRequest): Promise<HttpResponse> {
  const { merchants, secrets, queue, clock, log } = deps;
  const merchant = await merchants.byKey(request.query.get('merchantKey') ?? '');
  if (!merchant) return jsonResponse(404, { ok: false, message: 'No merchant has this merchantKey.' });
  const { merchantKey } = merchant;
  const refuse = (status: number, message: string): HttpResponse => {
    log.warn('Catalog event refused', { merchantKey, status, reason: message });
    return jsonResponse(status, { ok: false, message });
  };

  const receiver = receiverFor(merchant, deps);
  if (!receiver) return refuse(404, "This merchant's catalog source is not set up to take events.");
  if (receiver.isPing?.(request)) return jsonResponse(200, { ok: true });

  const delivery = { merchantKey, request, receivedAt: clock.now() };
  if (!receiver.isSigned(delivery, (await secrets(merchant)) ?? {}))
    return refuse(401, "The signature is missing, too old, or not made with the merchant's secret.");
  try {
    await queue.send(await receiver.jobsFor(delivery));
  } catch (error) {
    if (error instanceof InputError) return refuse(400, error.message);
    throw error;
  }
  return jsonResponse(200, { ok: true });
}
