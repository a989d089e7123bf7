import { readSummary } from '../../functions/catalog/store';
import { breakLock } from '../../functions/ingestion/sync/lock';
import { pushFeed, type SyncReport } from '../../functions/ingestion/sync/operator';
import type { Merchant } from '../../functions/merchants/merchant';
import { allMerchants, readMerchant } from '../../functions/merchants/store';
import { InputError } from '../../functions/platform/errors';
import { openTable } from '../../functions/platform/table';
import { DEMO_SHOPS, type Shop, shopFileOn } from '../demo/merchants';
import { PICTURES_PATH } from '../demo/pictures/serve';
import { installDiscounts, installMerchant, localWebhookUrl, storeMerchant } from '../install-merchant';
import { WEBHOOK_PATH } from '../merchant-endpoint';
import type { Stack } from '../stack';
import type { SandboxAccount } from './options';

export interface LoadedShop {
  merchant: Merchant;
  productCount: number;
  /** The feed's sync report, if it was loaded in this run. */
  report?: SyncReport;
}

async function loadFeed({ runtime }: Stack, merchant: Merchant, feed: string): Promise<SyncReport> {
  const report = await pushFeed(runtime, merchant, feed, { full: true, acceptShrink: true });
  if (report.outcome === 'succeeded') return report;
  throw new InputError(`${feed} could not be loaded. ${report.error}`);
}

/** Points saved picture URLs at this run's port. A catalog that the user has replaced is left alone. */
async function movePictures(stack: Stack, kept: Merchant, imageOrigins: string[], shop: Shop): Promise<void> {
  const oldUrl = kept.logoUrl?.includes(PICTURES_PATH) ? new URL(kept.logoUrl).origin : stack.url;
  if (oldUrl === stack.url) return;
  const moved = JSON.stringify(kept).replaceAll(oldUrl + PICTURES_PATH, stack.url + PICTURES_PATH);
  const merchant = JSON.parse(moved) as Merchant;
  await storeMerchant(stack.runtime, merchant);
  if (imageOrigins.includes(oldUrl)) await loadFeed(stack, merchant, shop.feed);
}

/** A demo merchant kept from an earlier run stays as the user left it. */
async function loadShop(stack: Stack, shop: Shop, sandbox?: SandboxAccount): Promise<SyncReport | undefined> {
  const { runtime } = stack;
  const { merchantKey } = shop.file;
  const kept =
    DEMO_SHOPS.includes(shop) && (await readMerchant(openTable(runtime, 'merchants'), merchantKey));
  const summary = kept && (await readSummary(openTable(runtime, 'products'), merchantKey));
  if (summary && !sandbox) {
    await movePictures(stack, kept, summary.imageOrigins, shop);
    return undefined;
  }

  const file = { ...shopFileOn(stack.url, shop), ...(sandbox && { payu: sandbox.payu }) };
  return loadFeed(stack, await installMerchant(stack, file, sandbox?.credentials), shop.feed);
}

/** Loads the given shops, and returns them along with every merchant kept from an earlier run. */
export async function loadShops(
  stack: Stack,
  shops: Shop[],
  sandbox?: SandboxAccount,
): Promise<LoadedShop[]> {
  const merchants = openTable(stack.runtime, 'merchants');
  // One stack at a time uses a data folder, so any lock in it belongs to a process that has ended.
  for await (const { merchantKey } of allMerchants(merchants))
    await breakLock(openTable(stack.runtime, 'products'), merchantKey);

  const reports = new Map<string, SyncReport | undefined>();
  for (const shop of shops) reports.set(shop.file.merchantKey, await loadShop(stack, shop, sandbox));

  const open: LoadedShop[] = [];
  for await (const merchant of allMerchants(merchants)) {
    const { merchantKey, handoff } = merchant;
    // The earlier run may have had another port.
    if (handoff.webhookUrl?.endsWith(`${WEBHOOK_PATH}?merchantKey=${merchantKey}`)) {
      const webhookUrl = localWebhookUrl(stack.url, merchantKey);
      await storeMerchant(stack.runtime, { ...merchant, handoff: { ...handoff, webhookUrl } });
    }
    const shop = shops.find(({ file }) => file.merchantKey === merchantKey);
    await installDiscounts(stack.runtime, merchant, shop?.discounts);
    const summary = await readSummary(openTable(stack.runtime, 'products'), merchantKey);
    open.push({ merchant, productCount: summary?.productCount ?? 0, report: reports.get(merchantKey) });
  }
  return open.sort((a, b) => a.merchant.merchantKey.localeCompare(b.merchant.merchantKey));
}
