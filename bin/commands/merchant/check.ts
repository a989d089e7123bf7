import { randomBytes } from 'node:crypto';
import { syncNow } from '../../../functions/ingestion/sync/operator';
import { readCatalogStatus } from '../../../functions/ingestion/sync/status';
import { postWebhook } from '../../../functions/jobs/webhook';
import { isPushed } from '../../../functions/merchants/config/catalog-capabilities';
import type { Merchant } from '../../../functions/merchants/merchant';
import { openSecretStore } from '../../../functions/merchants/secrets';
import { fetchSigningKeys } from '../../../functions/merchants/signing-keys';
import { isoTime } from '../../../functions/platform/clock';
import { InputError } from '../../../functions/platform/errors';
import { createGuardedFetch } from '../../../functions/platform/guarded-fetch';
import type { Runtime } from '../../../functions/platform/runtime';
import { connect } from '../connect';
import { printable } from '../terminal';
import { checkPayu } from './check-payu';
import { type CheckResult, failed, passed, skipped } from './check-result';
import { type MerchantOptions, requireRegistered } from './record';
import { reportLines } from './sandbox/points';
import { takeSandboxOrder } from './sandbox/run';
import { readPayments } from './stored-secrets';

export interface CheckOptions extends MerchantOptions {
  sandboxOrder?: boolean;
  wait: number;
}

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

async function checkWebhook(runtime: Runtime, { merchantKey, handoff }: Merchant): Promise<CheckResult> {
  const url = handoff.webhookUrl;
  if (!url)
    return skipped('webhook', 'There is none, so orders must be collected with `chatshop orders export`.');
  const now = runtime.clock.now();
  const { webhookSecrets: secrets } = await readPayments(openSecretStore(runtime), merchantKey);
  const event = {
    id: `evt_test_${randomBytes(8).toString('hex')}`,
    type: 'webhook.test',
    timestamp: isoTime(now),
    data: { merchantKey, livemode: false },
  };
  const { ok, summary } = await postWebhook(createGuardedFetch(runtime), { url, secrets, now }, event);
  const detail = `A signed webhook.test event: ${summary}`;
  return ok ? passed('webhook', detail) : failed('webhook', detail, webhookFix(summary, merchantKey));
}

async function checkSignIn(runtime: Runtime, { oauth }: Merchant): Promise<CheckResult[]> {
  if (!oauth) return [];
  const found = await fetchSigningKeys(createGuardedFetch(runtime), oauth.jwksUrl);
  const fix = "Set oauth.jwksUrl to the jwks_uri in the identity provider's metadata.";
  return [
    'problem' in found
      ? failed('oauth', found.problem, fix)
      : passed('oauth', `Signing keys: ${found.keys.length}.`),
  ];
}

function resultLines({ name, outcome, detail, fix }: CheckResult): string[] {
  const line = `${(outcome === 'failed' ? 'FAILED' : outcome).padEnd(8)} ${name.padEnd(16)} ${detail}`;
  return [line, ...(fix ? [`${' '.repeat(26)}Fix: ${fix}`] : [])].map((each) => printable(each));
}

export async function checkMerchant(merchantKey: string, options: CheckOptions): Promise<void> {
  const runtime = await connect(options);
  const { merchant } = await requireRegistered(runtime, merchantKey);
  if (options.sandboxOrder && merchant.payu.environment !== 'sandbox')
    throw new InputError(
      `${merchantKey} is on PayU's production, and --sandbox-order is only for its sandbox.`,
    );

  const checks: CheckResult[] = [];
  function note(...results: CheckResult[]): void {
    checks.push(...results);
    if (!options.json) for (const line of results.flatMap(resultLines)) console.log(line);
  }
  const allPassed = (): boolean => checks.every(({ outcome }) => outcome !== 'failed');

  note(...(await checkPayu(runtime, merchant)));
  const payuWorks = allPassed();
  note(await checkCatalog(runtime, merchant));
  note(await checkWebhook(runtime, merchant), ...(await checkSignIn(runtime, merchant)));
  if (merchant.status === 'inactive')
    note(skipped('connector', 'The merchant is suspended, so it sells nothing.'));

  if (options.sandboxOrder && !payuWorks)
    note(skipped('sandbox order', 'It needs working PayU credentials.'));
  const sandbox =
    options.sandboxOrder && payuWorks ? await takeSandboxOrder(runtime, merchant, options.wait) : undefined;
  if (sandbox) note(sandbox.result);

  const ok = allPassed();
  if (options.json)
    console.log(JSON.stringify({ merchantKey, ok, checks, sandboxOrder: sandbox?.report }, null, 2));
  else if (sandbox) console.log(reportLines(sandbox.report.findings).join('\n'));
  if (!ok) process.exitCode = 1;
}
