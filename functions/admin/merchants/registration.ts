import type { Merchant } from '../../merchants/merchant';
import { claimHostname, type RegistrationChange, writeRegistration } from '../../merchants/registry';
import { labelLiveSecrets } from '../../merchants/stage-secrets';
import { keyOfShopHost } from '../../merchants/shop-host';
import { readMerchant, readRegistration, type Registration, withShopHost } from '../../merchants/store';
import { InputError } from '../../platform/errors';
import { createLog } from '../../platform/log';
import { listSetting, type Runtime, setting } from '../../platform/runtime';
import { openTable } from '../../platform/table';
import type { AdminContext, DeploymentContext } from '../context';
import { contextFor } from '../fleet';

export type Registered = Registration & { merchant: Merchant };

/** What a merchant's file would hold. */
export function configOf({ secretVersions, shopHost, stageHasNoSender, ...config }: Merchant): Merchant {
  return config;
}

export function noSuchMerchant(merchantKey: string, seen?: Registration): InputError {
  return new InputError(
    seen
      ? `${merchantKey} is half removed. Finish with \`chatshop merchant remove ${merchantKey}\`.`
      : `There is no merchant ${JSON.stringify(merchantKey)}. See \`chatshop merchant list\`.`,
  );
}

export async function requireRegistered(runtime: Runtime, merchantKey: string): Promise<Registered> {
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (!seen?.merchant) throw noSuchMerchant(merchantKey, seen);
  return { ...seen, merchant: seen.merchant };
}

export async function withMerchant(context: DeploymentContext, merchantKey: string): Promise<AdminContext> {
  const { merchant } = await requireRegistered(context.runtime, merchantKey);
  return contextFor(context, merchant);
}

export async function register(
  runtime: Runtime,
  merchantKey: string,
  seen: Registration | undefined,
  change: RegistrationChange,
): Promise<Registration> {
  const written = await writeRegistration(runtime, merchantKey, seen, change);
  if (!written) throw new InputError(`Another command changed ${merchantKey} meanwhile. Run this one again.`);
  // The change is made, and the command may have a new webhook secret to show, so it must not fail now.
  if (change.merchant) {
    await labelLiveSecrets(runtime, change.merchant, seen?.merchant).catch((error: unknown) =>
      createLog(runtime).error('Could not label the secrets in use', error, { merchantKey }),
    );
  }
  return written;
}

export async function claimOwnHostname(runtime: Runtime, { merchantKey, hostname }: Merchant): Promise<void> {
  if (hostname === undefined) return;
  const shared = [setting(runtime, 'PUBLIC_URL'), ...listSetting(runtime, 'ALLOWED_ORIGINS')];
  if (shared.some((origin) => new URL(origin).hostname === hostname))
    throw new InputError(`${hostname} is shared by the whole deployment, so it cannot be one merchant's.`);
  const table = openTable(runtime, 'merchants');
  const other = await readMerchant(table, keyOfShopHost(hostname, runtime.env.SHOP_DOMAIN) ?? '');
  if (other && other.merchantKey !== merchantKey && (await withShopHost(runtime, other)).shopHost)
    throw new InputError(`${hostname} is the shop host of ${other.merchantKey}. Choose another hostname.`);
  await claimHostname(table, merchantKey, hostname);
}
