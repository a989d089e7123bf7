import { type HeldProduct, readHeldProducts, releaseHeldProducts } from '../ingestion/sync/held-products';
import type { CatalogJob } from '../ingestion/sync/jobs';
import { InputError } from '../platform/errors';
import { openQueue } from '../platform/queue';
import { openTable } from '../platform/table';
import { audit, someOf } from './audit';
import type { AdminContext } from './context';

/** With the `fingerprint` that was shown, a product whose price has changed again stays held. */
export type ProductToConfirm = Pick<HeldProduct, 'id'> & Partial<Pick<HeldProduct, 'fingerprint'>>;

export interface ConfirmedPrices {
  confirmed: HeldProduct[];
  stillHeld: number;
}

/** Puts held products back on sale at their new prices. Returns those that still had that fingerprint. */
export async function releasePrices<Product extends Required<ProductToConfirm>>(
  context: AdminContext,
  chosen: Product[],
): Promise<Product[]> {
  if (chosen.length === 0) return [];
  const { runtime } = context;
  const { merchantKey } = context.merchant;
  await audit(context, 'catalog.confirm_prices', someOf(chosen.map(({ id }) => id)));
  const confirmed = await releaseHeldProducts(openTable(runtime, 'products'), merchantKey, [
    ...new Map(chosen.map((each) => [each.id, each])).values(),
  ]);
  await openQueue<CatalogJob>(runtime, 'catalog').send([{ kind: 'search', merchantKey }]);
  return confirmed;
}

/** It reads every held product, so it is for a caller with no deadline. */
export async function confirmPrices(
  context: AdminContext,
  wanted: ProductToConfirm[] | 'all',
): Promise<ConfirmedPrices> {
  const { runtime } = context;
  const { merchantKey } = context.merchant;
  const products = openTable(runtime, 'products');
  const held = await readHeldProducts({ products, clock: runtime.clock }, merchantKey);
  const heldById = new Map(held.map((product) => [product.id, product]));
  const chosen = (wanted === 'all' ? held : wanted).map(({ id, fingerprint }) => {
    const product = heldById.get(id);
    if (!product)
      throw new InputError(
        `No product ${JSON.stringify(id)} is held for its price, so nothing was confirmed.`,
      );
    return { ...product, fingerprint: fingerprint ?? product.fingerprint };
  });
  const confirmed = await releasePrices(context, chosen);
  return { confirmed, stillHeld: held.length - confirmed.length };
}
