import { randomBytes } from 'node:crypto';
import { syncNow } from '../../ingestion/sync/operator';
import { readCatalogStatus } from '../../ingestion/sync/status';
import { postWebhook } from '../../jobs/webhook';
import { isPushed } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { fetchSigningKeys } from '../../merchants/signing-keys';
import { forgetRefusal } from '../../payu/refusals';
import { isoTime } from '../../platform/clock';
import type { GuardedFetch } from '../../platform/guarded-fetch';
import { createMerchantNetworks } from '../../platform/merchant-network';
import type { Runtime } from '../../platform/runtime';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { checkPayu } from './check-payu';
import { type CheckResult, failed, passed, skipped } from './check-result';
import { checkStore } from './check-store';
import { readPayments } from './secrets';

/** A real sync, since only the ingest function has the role and the network that a source lets in. */
async function checkCatalog(runtime: Runtime, merchant: Merchant): Promise<CheckResult> {
  const { merchantKey, catalog } = merchant;
  const pushed = isPushed(catalog.source);
  if (!pushed) await syncNow(runtime, merchant);
  const { productCount, runs } = await readCatalogStatus(runtime, merchant, 3);
  const last = runs.find(({ outcome }) => outcome !== 'running');
  const fix = pushed
    ? `Look at the file with \`chatshop catalog preview FILE\`, then run \`chatshop catalog push FILE --merchant ${merchantKey}\`.`
    : `Correct catalog.source with \`chatshop merchant update\`, or its credentials with \`chatshop merchant rotate ${merchantKey} --catalog\`.`;
  if (last?.outcome === 'held')
    return failed(
      'catalog',
      last.error ?? '',
      'If the catalog has really shrunk, load it with --accept-shrink.',
    );
  if (last?.error) return failed('catalog', `The last sync failed: ${last.error}`, fix);
  if (productCount === 0) return failed('catalog', 'There are no products.', fix);
  const skips = last?.counts.skipped ? ` The last sync skipped ${last.counts.skipped}.` : '';
  return passed('catalog', `Products: ${productCount.toLocaleString('en')}.${skips}`);
}

function webhookFix(summary: string, merchantKey: string): string {
  if (/^HTTP 40[13]|no webhook secret/.test(summary))
    return `Have the endpoint verify the raw body with the current secret. \`chatshop merchant rotate ${merchantKey} --webhook\` makes a new one.`;
  if (summary.startsWith('HTTP 3'))
    return 'Redirects are not followed. Set handoff.webhookUrl to the final URL.';
  if (summary.startsWith('HTTP'))
    return 'Check handoff.webhookUrl, and have the endpoint answer 2xx to any signed event, even of a type that it ignores.';
  return 'Set handoff.webhookUrl to a public HTTPS address with a valid certificate, which answers within 15 seconds.';
}

async function checkWebhook({ runtime, merchant }: AdminContext, fetch: GuardedFetch): Promise<CheckResult> {
  const { merchantKey, handoff } = merchant;
  const url = handoff.webhookUrl;
  if (!url && handoff.store) return skipped('webhook', 'There is none. Orders go to the store.');
  if (!url)
    return skipped('webhook', 'There is none, so orders must be collected with `chatshop orders export`.');
  const now = runtime.clock.now();
  const { webhookSecrets: secrets } = await readPayments(runtime, merchant);
  const event = {
    id: `evt_test_${randomBytes(8).toString('hex')}`,
    type: 'webhook.test',
    timestamp: isoTime(now),
    data: { merchantKey, livemode: false },
  };
  const { ok, summary } = await postWebhook(fetch, { url, secrets, now }, event);
  const detail = `A signed webhook.test event: ${summary}`;
  return ok ? passed('webhook', detail) : failed('webhook', detail, webhookFix(summary, merchantKey));
}

async function checkSignIn({ oauth }: Merchant, fetch: GuardedFetch): Promise<CheckResult[]> {
  if (!oauth) return [];
  const found = await fetchSigningKeys(fetch, oauth.jwksUrl);
  const fix = "Set oauth.jwksUrl to the jwks_uri in the identity provider's metadata.";
  return [
    'problem' in found
      ? failed('oauth', found.problem, fix)
      : passed('oauth', `Signing keys: ${found.keys.length}.`),
  ];
}

/** Yields each result as it comes, since a sync can take minutes. */
export async function* checkMerchant(context: AdminContext): AsyncGenerator<CheckResult> {
  const { runtime, merchant } = context;
  const { fetch } = createMerchantNetworks(runtime)(merchant.merchantKey);
  await audit(context, 'merchant.check');
  const ofPayu = await checkPayu(context);
  if (ofPayu.every(({ outcome }) => outcome === 'ok'))
    await forgetRefusal(context.orders, merchant.merchantKey);
  yield* ofPayu;
  yield await checkCatalog(runtime, merchant);
  yield await checkWebhook(context, fetch);
  yield* await checkStore(context);
  yield* await checkSignIn(merchant, fetch);
  if (merchant.status === 'inactive')
    yield skipped('connector', 'The merchant is suspended, so it sells nothing.');
}
