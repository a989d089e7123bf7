import { isDeepStrictEqual } from 'node:util';
import type { Merchant } from '../../merchants/merchant';
import { releaseHostnames, writeRegistration } from '../../merchants/registry';
import { readRegistration, type Registration, withShopHost } from '../../merchants/store';
import { noteBackfill } from '../../orders/update-lists';
import { InputError } from '../../platform/errors';
import type { Runtime } from '../../platform/runtime';
import { openTable } from '../../platform/table';
import { audit } from '../audit';
import type { DeploymentContext } from '../context';
import { claimOwnHostname, configOf, noSuchMerchant, register, type Registered } from './registration';
import {
  catalogSecrets,
  type GivenSecrets,
  isEmpty,
  newWebhookSecret,
  payuSecrets,
  readPayments,
  stageAndTry,
  storeSecrets,
  type WantedSecret,
  withCredentials,
} from './secrets';
import { type MerchantUrls, setupNotes, urlsOf } from './urls';

export interface AddPlan {
  config: Merchant;
  wanted: WantedSecret[];
}

export interface AddResult {
  registration: Registered;
  urls: MerchantUrls;
  notes: string[];
  /** To show once. */
  webhookSecret?: string;
}

export const isCutShortAdd = ({ unfinished, merchant }: Registration, config: Merchant): boolean =>
  unfinished === 'add' && isDeepStrictEqual(merchant && configOf(merchant), config);

/** The key must be free, unless this same config's `add` was cut short. */
async function requireFreeKey(runtime: Runtime, config: Merchant): Promise<Registration | undefined> {
  const { merchantKey } = config;
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (!seen) return undefined;
  if (!seen.merchant) throw noSuchMerchant(merchantKey, seen);
  if (isCutShortAdd(seen, config)) return seen;
  throw new InputError(
    `The merchant ${merchantKey} already exists. Change it with \`chatshop merchant update\`.`,
  );
}

export async function planAdd({ runtime }: DeploymentContext, config: Merchant): Promise<AddPlan> {
  await requireFreeKey(runtime, config);
  return {
    config,
    wanted: [...payuSecrets(true), ...catalogSecrets(config.catalog.source), ...storeSecrets(config)],
  };
}

/** The merchant is live when this returns, and may be added again until `finishAdd`. */
export async function applyAdd(
  context: DeploymentContext,
  { config }: AddPlan,
  given: GivenSecrets,
): Promise<AddResult> {
  const { runtime } = context;
  const { merchantKey } = config;
  const seen = await requireFreeKey(runtime, config);
  // An add that was cut short may have shown its secret already.
  const [shown] = seen?.merchant ? (await readPayments(runtime, seen.merchant)).webhookSecrets : [];
  const webhookSecrets = config.handoff.webhookUrl ? [shown ?? newWebhookSecret()] : [];
  const secrets = {
    payments: withCredentials({ payu: {}, webhookSecrets }, config, given.payu),
    catalog: isEmpty(given.catalog) ? undefined : given.catalog,
    store: isEmpty(given.store) ? undefined : given.store,
  };
  const merchant = await stageAndTry({ ...context, merchant: seen?.merchant ?? config }, secrets, given);

  await audit({ ...context, merchant }, 'merchant.add');
  if (!seen) await noteBackfill(context.adminTable, merchantKey);
  await claimOwnHostname(runtime, merchant);
  const registration = await register(runtime, merchantKey, seen, { merchant, unfinished: 'add' });
  await releaseHostnames(openTable(runtime, 'merchants'), merchantKey, merchant.hostname);
  const hosted = await withShopHost(runtime, merchant);
  return {
    registration: { ...registration, merchant },
    urls: urlsOf(runtime, hosted),
    notes: setupNotes(runtime, hosted),
    webhookSecret: webhookSecrets[0]?.secret,
  };
}

/** Clears the `unfinished` mark, unless another change already has. Call it once the result has been shown. */
export async function finishAdd({ runtime }: DeploymentContext, { registration }: AddResult): Promise<void> {
  const { merchant } = registration;
  await writeRegistration(runtime, merchant.merchantKey, registration, { merchant });
}
