import { merchantDocumentRecords } from '../../invoices/store';
import { MERCHANT_KEY_PATTERN } from '../../merchants/merchant-key';
import { hostnameClaims, noteHostname } from '../../merchants/registry';
import { secretExists, openSecretStore } from '../../merchants/secrets';
import { readRegistration } from '../../merchants/store';
import type { Order } from '../../orders/order';
import { merchantOrders } from '../../orders/store';
import { DAY, isoTime } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import type { Runtime } from '../../platform/runtime';
import { openTable } from '../../platform/table';
import { audit, ofDeployment } from '../audit';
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
  | { kind: 'merchant'; seen: Registered; orderCount: number; deleteInvoices: boolean }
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

/** The law has a seller keep its invoices for years, so only an explicit choice deletes them. Test ones just go. */
async function refuseIfInvoicesKept(runtime: Runtime, merchantKey: string): Promise<void> {
  for await (const { livemode, issuedAt } of merchantDocumentRecords(
    openTable(runtime, 'invoices'),
    merchantKey,
  )) {
    if (!livemode) continue;
    const since = isoTime(issuedAt - DAY).slice(0, 10);
    throw new InputError(
      `${merchantKey} has tax invoices, which GST law has it keep for years. Save them for the merchant with \`chatshop reports invoices --merchant ${merchantKey} --environment production --since ${since} --output FOLDER\`, then add --delete-invoices.`,
    );
  }
}

async function hasLeftovers(runtime: Runtime, merchantKey: string): Promise<boolean> {
  if (!MERCHANT_KEY_PATTERN.test(merchantKey)) return false;
  const claims = await hostnameClaims(openTable(runtime, 'merchants'), merchantKey);
  return claims.length > 0 || secretExists(openSecretStore(runtime), 'payments', merchantKey);
}

export async function planRemoval(
  { runtime }: DeploymentContext,
  merchantKey: string,
  { deleteInvoices = false }: { deleteInvoices?: boolean } = {},
): Promise<RemovalPlan> {
  const registration = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (registration?.merchant) {
    const seen = { ...registration, merchant: registration.merchant };
    requireSuspended(seen, 'removing it');
    if (!deleteInvoices) await refuseIfInvoicesKept(runtime, merchantKey);
    return {
      merchantKey,
      kind: 'merchant',
      seen,
      deleteInvoices,
      orderCount: await countFinishedOrders(runtime, merchantKey),
    };
  }
  if (registration) return { merchantKey, kind: 'resume' };
  if (await hasLeftovers(runtime, merchantKey)) return { merchantKey, kind: 'leftovers' };
  throw noSuchMerchant(merchantKey);
}

export async function applyRemoval(
  context: DeploymentContext,
  plan: RemovalPlan,
  onWait?: OnWait,
): Promise<void> {
  const { runtime } = context;
  const { merchantKey } = plan;
  const { seen, deleteInvoices } = plan.kind === 'merchant' ? plan : {};
  if (seen) {
    await waitForCheckouts(runtime.clock, seen, onWait);
    await countFinishedOrders(runtime, merchantKey);
    if (!deleteInvoices) await refuseIfInvoicesKept(runtime, merchantKey);
    await noteHostname(openTable(runtime, 'merchants'), seen.merchant);
  }
  await audit(ofDeployment(context), 'merchant.remove', merchantKey);
  if (plan.kind !== 'resume') await register(runtime, merchantKey, seen, { unfinished: 'remove' });
  await deleteMerchantData(runtime, merchantKey);
}
