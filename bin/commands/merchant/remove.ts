import { deleteMerchantData } from '../../../functions/admin/delete-merchant-data';
import { MERCHANT_KEY_PATTERN } from '../../../functions/merchants/merchant-key';
import { hostnameClaims, readRegistration } from '../../../functions/merchants/registry';
import { openSecretStore, readSecret } from '../../../functions/merchants/secrets';
import type { Order } from '../../../functions/orders/order';
import { merchantOrders } from '../../../functions/orders/store';
import type { Runtime } from '../../../functions/platform/runtime';
import { openTable } from '../../../functions/platform/table';
import { connect } from '../connect';
import { confirm, counted, print } from '../terminal';
import { type MerchantOptions, nameOnStage, noSuchMerchant, register, type Registered } from './record';
import { awaitedFromPayu, drain, owedToMerchant, refuseIfUnfinished, requireSuspended } from './unfinished';

const whyUnfinished = (order: Order): string | undefined => awaitedFromPayu(order) ?? owedToMerchant(order);

/** Counts the orders, or refuses if one of them still needs its merchant. */
async function countFinishedOrders(runtime: Runtime, merchantKey: string): Promise<number> {
  const unfinished: Order[] = [];
  let count = 0;
  for await (const order of merchantOrders(openTable(runtime, 'orders'), merchantKey)) {
    count++;
    if (whyUnfinished(order)) unfinished.push(order);
  }
  refuseIfUnfinished(
    `${merchantKey} cannot be removed while an order is unfinished:`,
    unfinished,
    whyUnfinished,
  );
  return count;
}

async function withdraw(runtime: Runtime, seen: Registered, options: MerchantOptions): Promise<void> {
  const { merchantKey } = seen.merchant;
  requireSuspended(seen, 'removing it');
  const count = await countFinishedOrders(runtime, merchantKey);
  await confirm(
    options,
    `Delete ${nameOnStage(runtime, merchantKey)} for good, with its secrets, catalog, buyer details and ${counted(count, 'order')}?`,
  );
  await drain(runtime, seen);
  await countFinishedOrders(runtime, merchantKey);
  await register(runtime, merchantKey, seen, { unfinished: 'remove' });
}

/** What an `add` that crashed before it stored the config leaves. */
async function hasLeftovers(runtime: Runtime, merchantKey: string): Promise<boolean> {
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return false;
  const claims = await hostnameClaims(openTable(runtime, 'merchants'), merchantKey);
  return (
    claims.length > 0 || (await readSecret(openSecretStore(runtime), 'payments', merchantKey)) !== undefined
  );
}

export async function removeMerchant(merchantKey: string, options: MerchantOptions): Promise<void> {
  const runtime = await connect(options);
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (seen?.merchant) {
    await withdraw(runtime, { ...seen, merchant: seen.merchant }, options);
  } else if (!seen) {
    if (!(await hasLeftovers(runtime, merchantKey))) throw noSuchMerchant(merchantKey);
    await confirm(options, `Delete what an unfinished add left of ${nameOnStage(runtime, merchantKey)}?`);
    await register(runtime, merchantKey, undefined, { unfinished: 'remove' });
  }
  await deleteMerchantData(runtime, merchantKey);
  print(options, { merchantKey, removed: true }, [
    `Removed ${merchantKey}. Ask the merchant to delete its webhook in PayU's dashboard and to revoke the credentials.`,
  ]);
}
