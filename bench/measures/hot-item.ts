import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pushFeed } from '../../functions/ingestion/sync/operator';
import { inParallel } from '../../functions/platform/parallel';
import { installMerchant } from '../../local/install-merchant';
import type { Harness } from '../harness/harness';
import { HOLD_LIMITS } from '../harness/shop';
import { newShopper, type Shopper } from '../harness/shopper';

const SHOP = 'hot';
const BUYERS = 500;
const UNITS = 100;
const RUPEES = 100;
const FORMS_AT_ONCE = 25;

export interface HotItemFigures {
  oversold: number;
  unsold: number;
  /** Any error but "sold out". */
  failedCalls: number;
  firstError?: string;
}

/** Every buyer has filled in the form, and then all ask for a link at once. Whoever gets one pays. */
export async function measureHotItem({ stack, folder }: Harness): Promise<HotItemFigures> {
  const feed = join(folder, `${SHOP}.csv`);
  await writeFile(feed, `id,name,price,stock\ntea,Assam tea,${RUPEES},${UNITS}\n`);
  await pushFeed(
    stack.runtime,
    await installMerchant(stack, { merchantKey: SHOP, quotas: HOLD_LIMITS }),
    feed,
  );
  const items = [{ productId: 'tea', quantity: 1 }];
  const buyerRefs = new Map<Shopper, string>();
  const shoppers = Array.from({ length: BUYERS }, () => newShopper(stack, SHOP));
  await inParallel(shoppers, FORMS_AT_ONCE, async (shopper) => {
    buyerRefs.set(shopper, await shopper.fillForm(items));
  });

  const errors: string[] = [];
  await Promise.all(
    [...buyerRefs].map(([{ call, pay }, buyerRef]) =>
      call('createPaymentLink', { items, buyerRef, amount: RUPEES * 100, idempotencyKey: randomUUID() })
        .then(pay)
        .catch(
          (error: unknown) => String(error).includes('PRODUCT_OUT_OF_STOCK') || errors.push(String(error)),
        ),
    ),
  );
  await stack.queues.idle();

  const events = stack.endpoint.events(SHOP) as { id: string; type: string }[];
  const sold = new Set(events.filter(({ type }) => type === 'order.paid').map(({ id }) => id)).size;
  return {
    oversold: Math.max(0, sold - UNITS),
    unsold: Math.max(0, UNITS - sold),
    failedCalls: errors.length,
    firstError: errors[0],
  };
}
