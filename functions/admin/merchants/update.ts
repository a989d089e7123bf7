import { isPushed } from '../../merchants/config/catalog-capabilities';
import { type Merchant, parseMerchant } from '../../merchants/merchant';
import { noteHostname, releaseHostnames } from '../../merchants/registry';
import type { CatalogSecrets, SecretKinds } from '../../merchants/secrets';
import { type ConsoleEdits, withShopHost } from '../../merchants/store';
import { InputError } from '../../platform/errors';
import { openTable } from '../../platform/table';
import { audit, someOf } from '../audit';
import { endSessionsOf } from '../console/sessions';
import type { AdminContext } from '../context';
import { type Change, changesBetween, movesSource, warningsFor } from './changes';
import { consoleChanges, withSettingsOf } from './console-edits';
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
  /** The settings that stay as the console left them, although the config differs. */
  kept: string[];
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

export interface UpdateChoices {
  /** The stored status wins over the config's. */
  keepStatus: boolean;
  /** What becomes of settings that were changed in the console. `warn` undoes them, with a warning. */
  consoleChanges: 'keep' | 'warn' | 'undo';
}

/** Changes nothing. */
export async function planUpdate(
  { runtime, merchant: { merchantKey } }: AdminContext,
  config: Merchant,
  choices: UpdateChoices,
): Promise<UpdatePlan> {
  if (config.merchantKey !== merchantKey) throw new InputError("A merchant's key cannot change.");
  const seen = await requireRegistered(runtime, merchantKey);
  const before = seen.merchant;
  const { changed, conflicts } = consoleChanges(seen.consoleEdits, before, config);
  const kept = choices.consoleChanges === 'keep' ? changed : [];
  if (kept.length > 0 && conflicts.length > 0)
    throw new InputError(
      `Both the file and the console changed ${conflicts.join(', ')}, so nothing was changed. Add --overwrite to take the file's, or use \`chatshop merchant pull --overwrite\` for the console's.`,
    );
  const undone = choices.consoleChanges === 'warn' && changed.length > 0;
  const wantedConfig = kept.length > 0 ? parseMerchant(withSettingsOf(before, kept, config)) : config;
  const { status } = choices.keepStatus ? before : config;
  const after = { ...wantedConfig, status, secretVersions: before.secretVersions };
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
    kept,
    warnings: [
      ...warningsFor(before, after),
      ...(undone
        ? [
            `This undoes the console's ${changed.join(', ')}, which \`chatshop merchant pull\` would copy to the file.`,
          ]
        : []),
    ],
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

const editsAfter = ({ seen, kept }: UpdatePlan): ConsoleEdits =>
  Object.fromEntries(Object.entries(seen.consoleEdits ?? {}).filter(([path]) => kept.includes(path)));

const usersOf = (merchant: Merchant): string[] => merchant.console?.users.map(({ email }) => email) ?? [];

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

  const before = plan.seen.merchant;
  await audit(context, 'merchant.update', someOf(plan.changes.map(({ path }) => path)));
  if (before.hostname !== merchant.hostname) await noteHostname(openTable(runtime, 'merchants'), before);
  await claimOwnHostname(runtime, merchant);
  await stopWatching(context, oldOrders);
  // Or else a user who is listed again would find an old session alive.
  const removed = usersOf(before).filter((email) => !usersOf(merchant).includes(email));
  if (removed.length > 0) await endSessionsOf(context, removed);
  await register(runtime, merchant.merchantKey, plan.seen, { merchant, consoleEdits: editsAfter(plan) });
  return webhookSecret;
}

/** Frees the hostnames that the merchant no longer has. With no changes, it completes an update that was cut short. */
export async function finishUpdate({ runtime }: AdminContext, plan: UpdatePlan): Promise<void> {
  const { seen, after, changes, kept } = plan;
  await releaseHostnames(openTable(runtime, 'merchants'), after.merchantKey, after.hostname);
  // The file has caught up with the console, so it may change those settings again.
  if (changes.length === 0 && Object.keys(seen.consoleEdits ?? {}).length > kept.length)
    await register(runtime, after.merchantKey, seen, { ...seen, consoleEdits: editsAfter(plan) });
}
