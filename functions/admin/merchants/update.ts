import { isPushed } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { releaseHostnames } from '../../merchants/registry';
import type { CatalogSecrets, SecretKinds } from '../../merchants/secrets';
import { withShopHost } from '../../merchants/store';
import { InputError } from '../../platform/errors';
import { openTable } from '../../platform/table';
import type { AdminContext } from '../context';
import { type Change, changesBetween, movesSource, warningsFor } from './changes';
import { changesAccount, checkAccountChange, stopWatching } from './payu-account';
import { claimOwnHostname, register, type Registered, requireRegistered } from './registration';
import {
  catalogSecrets,
  type GivenSecrets,
  isEmpty,
  newWebhookSecret,
  payuSecrets,
  readCatalogSecrets,
  readPayments,
  readStoreSecrets,
  stageAndTry,
  storeSecrets,
  type WantedSecret,
  withCredentials,
} from './secrets';
import { type MerchantUrls, setupNotes, urlsOf } from './urls';

const AFFECTS_PRODUCTS = /^(currency|timeZone|catalog\.(source|synonyms))\b/;

export interface UpdatePlan {
  seen: Registered;
  after: Merchant;
  changes: Change[];
  /** Each needs a person's yes. */
  warnings: string[];
  /** What to do outside chatshop afterwards. */
  notes: string[];
  urls: MerchantUrls;
  wanted: WantedSecret[];
  /** The catalog must be loaded again. */
  affectsProducts: boolean;
  /** Nothing will sell until a file with new prices is pushed. */
  needsFeed: boolean;
}

/** Changes nothing. With `keepStatus`, the stored status wins over the config's. */
export async function planUpdate(
  { runtime, merchant: { merchantKey } }: AdminContext,
  config: Merchant,
  { keepStatus }: { keepStatus: boolean },
): Promise<UpdatePlan> {
  if (config.merchantKey !== merchantKey) throw new InputError("A merchant's key cannot change.");
  const seen = await requireRegistered(runtime, merchantKey);
  const before = seen.merchant;
  const { status } = keepStatus ? before : config;
  const after = { ...config, status, secretVersions: before.secretVersions };
  const changes = changesBetween(before, after);
  const hasMoved = movesSource(before, after);
  const lacking = (wanted: WantedSecret[], stored: CatalogSecrets, isNew = hasMoved): WantedSecret[] =>
    wanted.filter(({ field, required }) => isNew || (required && !stored[field]));
  const ofSource = [
    ...lacking(catalogSecrets(after.catalog.source), await readCatalogSecrets(runtime, before)),
    ...lacking(
      storeSecrets(after),
      await readStoreSecrets(runtime, before),
      hasMoved || !before.handoff.store,
    ),
  ];
  const hosted = await withShopHost(runtime, after);
  return {
    seen,
    after,
    changes,
    warnings: warningsFor(before, after),
    notes: setupNotes(runtime, hosted, before),
    urls: urlsOf(runtime, hosted),
    wanted:
      changes.length > 0 ? [...(changesAccount(before, after) ? payuSecrets(true) : []), ...ofSource] : [],
    affectsProducts: changes.some((change) => AFFECTS_PRODUCTS.test(change.path)),
    needsFeed: before.currency !== after.currency && isPushed(after.catalog.source),
  };
}

/** Undefined if nothing changes. */
function merged(
  stored: CatalogSecrets,
  given: CatalogSecrets | undefined,
  dropsStored: boolean,
): CatalogSecrets | undefined {
  if (dropsStored && !isEmpty(stored)) return { ...given };
  return isEmpty(given) ? undefined : { ...stored, ...given };
}

/** Only the secrets that change, and the order webhook's if it is the first. */
async function secretsAfter(
  { runtime }: AdminContext,
  { seen: { merchant: before }, after }: UpdatePlan,
  given: GivenSecrets,
): Promise<Partial<SecretKinds> & { webhookSecret?: string }> {
  const made = after.handoff.webhookUrl && !before.handoff.webhookUrl ? newWebhookSecret() : undefined;
  const payments = withCredentials(await readPayments(runtime, before), after, given.payu);
  if (made) payments.webhookSecrets = [made];
  // One system's credentials must never be sent to another.
  const hasMoved = movesSource(before, after);
  return {
    payments: made || !isEmpty(given.payu) ? payments : undefined,
    catalog: merged(await readCatalogSecrets(runtime, before), given.catalog, hasMoved),
    store: merged(await readStoreSecrets(runtime, before), given.store, hasMoved || !after.handoff.store),
    webhookSecret: made?.secret,
  };
}

/** Switches config and secrets in one write. Returns the order webhook's secret, to show once, if it made one. */
export async function applyUpdate(
  context: AdminContext,
  plan: UpdatePlan,
  given: GivenSecrets,
): Promise<string | undefined> {
  const { runtime } = context;
  const oldOrders = await checkAccountChange(context, plan);
  const { webhookSecret, ...secrets } = await secretsAfter(context, plan, given);
  const merchant = await stageAndTry({ ...context, merchant: plan.after }, secrets, given);

  await claimOwnHostname(runtime, merchant);
  await stopWatching(context, oldOrders);
  await register(runtime, merchant.merchantKey, plan.seen, { merchant });
  return webhookSecret;
}

/** Frees the hostnames that the merchant no longer has. With no changes, it completes an update that was cut short. */
export function finishUpdate({ runtime }: AdminContext, { after }: UpdatePlan): Promise<void> {
  return releaseHostnames(openTable(runtime, 'merchants'), after.merchantKey, after.hostname);
}
