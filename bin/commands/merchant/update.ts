import { isDeepStrictEqual } from 'node:util';
import { isPushed } from '../../../functions/merchants/config/catalog-capabilities';
import type { Merchant } from '../../../functions/merchants/merchant';
import { releaseHostnames } from '../../../functions/merchants/registry';
import { openSecretStore, readSecret, writeSecret } from '../../../functions/merchants/secrets';
import { isOpen, type Order } from '../../../functions/orders/order';
import { accountOf } from '../../../functions/payu/gateway';
import { InputError } from '../../../functions/platform/errors';
import type { Runtime } from '../../../functions/platform/runtime';
import { openTable } from '../../../functions/platform/table';
import { connect } from '../connect';
import { asJson, confirm } from '../terminal';
import type { AddOptions } from './add';
import { addressesOf, addressLines } from './addresses';
import { changeLine, changesBetween, flattened } from './changes';
import { type CatalogLoad, loadCatalog, vetFeed } from './load-catalog';
import { ordersLeftBehind, stopWatching } from './payu-account';
import {
  claimOwnHostname,
  nameOnStage,
  readMerchantFile,
  register,
  type Registered,
  requireRegistered,
} from './record';
import { catalogSecrets, collectSecrets, payuSecrets } from './secret-input';
import { TAKES_EFFECT } from './status';
import { newWebhookSecret, readPayments, webhookSecretLines, withCredentials } from './stored-secrets';
import { awaitedFromPayu, drain, refuseIfUnfinished, requireSuspended } from './unfinished';

export interface UpdateOptions extends AddOptions {
  dryRun?: boolean;
}

const SOURCE_IDENTITY = /^(kind|channel|platform|engine|host|port|bucket|storeHash)$/;
const SOURCE_URL = /^(url|productUrl|containerUrl|endpoint|auth\.tokenUrl)$/;
const AFFECTS_PRODUCTS = /^(currency|timeZone|catalog\.(source|synonyms))\b/;

const changesAccount = (before: Merchant, after: Merchant): boolean =>
  !isDeepStrictEqual(accountOf(before), accountOf(after));

/** What decides who is sent the catalog's credentials. */
function destinationsOf({ catalog }: Merchant): string[] {
  return flattened(catalog.source).flatMap(([path, value]) => {
    if (SOURCE_URL.test(path)) return new URL(String(value)).origin;
    return SOURCE_IDENTITY.test(path) ? `${path} ${String(value)}` : [];
  });
}

function movesSource(before: Merchant, after: Merchant): boolean {
  const known = destinationsOf(before);
  return destinationsOf(after).some((destination) => !known.includes(destination));
}

function warningsFor(before: Merchant, after: Merchant): string[] {
  const { environment } = after.payu;
  const switches = before.payu.environment !== environment;
  return [
    before.currency !== after.currency &&
      'Fees, order limits and prices with no currency of their own keep their numbers: nothing is converted. ' +
        'Nothing sells until the catalog is loaded again. Existing orders keep their currency.',
    switches &&
      `New orders will ${environment === 'production' ? 'take real money' : 'take no real money'}. ` +
        'Existing orders settle where they were made.',
    !switches &&
      changesAccount(before, after) &&
      "Orders on the old PayU account will no longer be watched, and must be refunded in that account's dashboard.",
    before.hostname !== undefined &&
      before.hostname !== after.hostname &&
      `The connector at ${before.hostname} stops answering, so a listing that uses it breaks.`,
  ].filter((warning) => warning !== false);
}

/** The orders to stop watching. Refuses while PayU may still have news of one. */
async function clearForAccount(runtime: Runtime, seen: Registered, after: Merchant): Promise<Order[]> {
  if (!changesAccount(seen.merchant, after)) return [];
  // A mistyped MID or key never made a link, and may be put right at once.
  const linked = async (): Promise<Order[]> =>
    (await ordersLeftBehind(runtime, after)).filter((order) => order.paymentLink || !isOpen(order));
  if ((await linked()).length > 0 && seen.merchant.payu.environment === after.payu.environment) {
    requireSuspended(seen, 'changing its PayU account');
    await drain(runtime, seen);
  }
  const orders = await linked();
  refuseIfUnfinished(
    'The PayU account cannot change while an order on the old one is unfinished:',
    orders,
    awaitedFromPayu,
  );
  return orders;
}

/** Returns a webhook secret, if it made one. */
async function apply(
  runtime: Runtime,
  seen: Registered,
  after: Merchant,
  options: UpdateOptions,
): Promise<string | undefined> {
  const { merchant: before } = seen;
  const { merchantKey } = after;
  const secretStore = openSecretStore(runtime);
  const leftBehind = await clearForAccount(runtime, seen, after);
  const hasMoved = movesSource(before, after);
  const stored = await readSecret(secretStore, 'catalog', merchantKey);
  const kept = hasMoved ? {} : { ...stored };
  const given = await collectSecrets(options, [
    ...(changesAccount(before, after) ? payuSecrets(true) : []),
    ...catalogSecrets(after.catalog.source).filter(
      ({ field, required }) => hasMoved || (required && !kept[field]),
    ),
  ]);

  await claimOwnHostname(runtime, after);
  const made = after.handoff.webhookUrl && !before.handoff.webhookUrl ? newWebhookSecret() : undefined;
  if (made || Object.keys(given.payu).length > 0) {
    const payments = withCredentials(await readPayments(secretStore, merchantKey), after, given.payu);
    await writeSecret(
      secretStore,
      'payments',
      merchantKey,
      made ? { ...payments, webhookSecrets: [made] } : payments,
    );
  }
  await stopWatching(runtime, leftBehind);
  // In this order, no failure can leave one system's credentials stored beside another's address.
  if (hasMoved && stored) await writeSecret(secretStore, 'catalog', merchantKey, {});
  await register(runtime, merchantKey, seen, { merchant: after });
  if (Object.keys(given.catalog).length > 0)
    await writeSecret(secretStore, 'catalog', merchantKey, { ...kept, ...given.catalog });
  return made?.secret;
}

export async function updateMerchant(path: string, options: UpdateOptions): Promise<void> {
  const { merchant: written, setsStatus } = await readMerchantFile(path);
  const { merchantKey } = written;
  await vetFeed(written, options.feed);
  const runtime = await connect(options);
  const seen = await requireRegistered(runtime, merchantKey);
  const after = setsStatus ? written : { ...written, status: seen.merchant.status };
  const changes = changesBetween(seen.merchant, after);
  const warnings = warningsFor(seen.merchant, after);
  const say = (lines: string[]): void => void (options.json || console.log(lines.join('\n')));
  say(changes.length > 0 ? [`Changes to ${merchantKey}:`, ...changes.map(changeLine)] : ['Nothing changes.']);
  for (const warning of warnings) console.error(`Note: ${warning}`);

  const applied = changes.length > 0 && !options.dryRun;
  const needsNewPrices = seen.merchant.currency !== after.currency && isPushed(after.catalog.source);
  if (applied && needsNewPrices && options.feed === undefined)
    throw new InputError(
      `Nothing was changed. Add --feed FILE, with prices in ${after.currency.toUpperCase()}, or the shop would have nothing to sell.`,
    );
  if (applied && warnings.length > 0)
    await confirm(options, `Apply this to ${nameOnStage(runtime, merchantKey)}?`);
  const webhookSecret = applied ? await apply(runtime, seen, after, options) : undefined;
  const addresses = addressesOf(runtime, after);
  if (applied) {
    const suspended =
      after.status === 'inactive' ? ' It is suspended: `chatshop merchant resume` opens it.' : '';
    const sameUrls =
      isDeepStrictEqual(addresses, addressesOf(runtime, seen.merchant)) && warnings.length === 0;
    say([
      `Saved, and in effect ${TAKES_EFFECT}.${suspended}`,
      ...(sameUrls ? [] : addressLines(addresses)),
      ...webhookSecretLines(webhookSecret),
    ]);
  }

  let catalog: CatalogLoad | undefined;
  try {
    if (options.dryRun) return;
    await releaseHostnames(openTable(runtime, 'merchants'), merchantKey, after.hostname);
    const isStale = changes.some((change) => AFFECTS_PRODUCTS.test(change.path));
    if (isStale || options.feed !== undefined) {
      catalog = await loadCatalog(runtime, after, options.feed);
      say(catalog.lines);
    }
  } finally {
    // Whatever became of the catalog, a new secret is shown.
    const result = { merchantKey, applied, changes, warnings, ...addresses, webhookSecret };
    if (options.json) console.log(asJson({ ...result, catalog: catalog?.report }));
  }
}
