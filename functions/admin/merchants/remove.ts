import { MERCHANT_KEY_PATTERN } from '../../merchants/merchant-key';
import { hostnameClaims } from '../../merchants/registry';
import { secretExists, openSecretStore } from '../../merchants/secrets';
import { readRegistration } from '../../merchants/store';
import type { Order } from '../../orders/order';
import { merchantOrders } from '../../orders/store';
import type { Runtime } from '../../platform/runtime';
import { openTable } from '../../platform/table';
import type { DeploymentContext } from '../context';
import { deleteMerchantData } from './delete-data';
import { noSuchMerchant, register, type Registered } from './registration';
import {
  awaitedFromPayu,
  type OnWait,
  owedToMerchant,
  refuseIfUnfinished,
  requireSuspended,
  waitForCheckouts,
} from './unfinished-orders';

export type RemovalPlan = { merchantKey: string } & (
  | { kind: 'merchant'; seen: Registered; orderCount: number }
  /** What an `add` left that never stored the config. */
  | { kind: 'leftovers' }
  /** A removal that was confirmed and then cut short. */
  | { kind: 'resume' }
);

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

async function hasLeftovers(runtime: Runtime, merchantKey: string): Promise<boolean> {
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return false;
  const claims = await hostnameClaims(openTable(runtime, 'merchants'), merchantKey);
  return claims.length > 0 || secretExists(openSecretStore(runtime), 'payments', merchantKey);
}

export async function planRemoval({ runtime }: DeploymentContext, merchantKey: string): Promise<RemovalPlan> {
  const registration = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (registration?.merchant) {
    const seen = { ...registration, merchant: registration.merchant };
    requireSuspended(seen, 'removing it');
    return {
      merchantKey,
      kind: 'merchant',
      seen,
      orderCount: await countFinishedOrders(runtime, merchantKey),
    };
  }
  if (registration) return { merchantKey, kind: 'resume' };
  if (await hasLeftovers(runtime, merchantKey)) return { merchantKey, kind: 'leftovers' };
  throw noSuchMerchant(merchantKey);
}

export async function applyRemoval(
  { runtime }: DeploymentContext,
  plan: RemovalPlan,
  onWait?: OnWait,
): Promise<void> {
  const { merchantKey } = plan;
  const seen = plan.kind === 'merchant' ? plan.seen : undefined;
  if (seen) {
    await waitForCheckouts(runtime.clock, seen, onWait);
    await countFinishedOrders(runtime, merchantKey);
  }
  if (plan.kind !== 'resume') await register(runtime, merchantKey, seen, { unfinished: 'remove' });
  await deleteMerchantData(runtime, merchantKey);
}
