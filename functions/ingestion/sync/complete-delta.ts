import { type CatalogProduct, type CatalogVariant, taxAndWeightOf } from '../../catalog/product';
import { productKey } from '../../catalog/store';
import { readItems } from '../../platform/batch-read';
import type { SourceEvent } from '../sources/source';
import { isStorableId } from './items';
import { matchOffers, offersOf } from './offers';
import { type CheckedItem, sourceProductIn } from './price-jumps';
import type { Run } from './run';

const EVENTS_PER_READ = 100;

/** The stock, tax and weight of a product, which are all that is kept in memory of it. */
interface KnownValues {
  inStock: boolean;
  sharedStockQuantity?: number;
  offers: Omit<CatalogVariant, 'price'>[];
}

function knownValuesOf(product: CatalogProduct): KnownValues {
  const offers = offersOf(product).map((offer) => {
    const { id, sku, name, inStock, stockQuantity } = offer;
    return { id, sku, name, inStock, stockQuantity, ...taxAndWeightOf(product, offer) };
  });
  const sharedStockQuantity = product.variants.length > 0 ? product.stockQuantity : undefined;
  return { inStock: product.inStock, sharedStockQuantity, offers };
}

function withKnownValues(product: CatalogProduct, known: KnownValues, keepsStock: boolean): CatalogProduct {
  const offers = offersOf(product);
  const kept = matchOffers(offers, known.offers).map((earlier, at) => ({
    ...taxAndWeightOf(earlier ?? {}, taxAndWeightOf(product, offers[at])),
    ...(keepsStock && { inStock: earlier?.inStock ?? known.inStock, stockQuantity: earlier?.stockQuantity }),
  }));
  const shared = keepsStock ? known.sharedStockQuantity : product.stockQuantity;
  if (product.variants.length === 0)
    return { ...product, ...kept[0], stockQuantity: kept[0]?.stockQuantity ?? shared };
  const variants = product.variants.map((variant, at) => ({ ...variant, ...kept[at] }));
  return { ...product, variants, inStock: variants.some(({ inStock }) => inStock), stockQuantity: shared };
}

/** A delta that gives no stock, tax rate, HSN or weight for a product leaves them as they were. */
export async function* completeDelta(
  { ingest, merchant, spool }: Run,
  events: AsyncIterable<SourceEvent>,
): AsyncGenerator<SourceEvent> {
  // One run can apply several files, so what it has read counts before what is stored.
  const known = new Map<string, KnownValues>();
  for await (const { id, json } of spool.lines())
    if (json) known.set(id, knownValuesOf(JSON.parse(json) as CatalogProduct));

  async function* complete(batch: SourceEvent[]): AsyncGenerator<SourceEvent> {
    const ids = new Set(batch.flatMap((event) => (event.kind === 'product' ? event.product.id : [])));
    const keys = [...ids]
      .filter((id) => isStorableId(id) && !known.has(id))
      .map((id) => productKey(merchant.merchantKey, id));
    for (const item of await readItems<CheckedItem>(ingest.products, ingest.clock, keys)) {
      const stored = sourceProductIn(item);
      if (stored) known.set(item.sk, knownValuesOf(stored));
    }
    for (const event of batch) {
      if (event.kind === 'product') {
        const earlier = known.get(event.product.id);
        if (earlier) event.product = withKnownValues(event.product, earlier, event.stockUnstated === true);
        known.set(event.product.id, knownValuesOf(event.product));
      }
      yield event;
    }
  }

  const waiting: SourceEvent[] = [];
  for await (const event of events) {
    if (waiting.push(event) >= EVENTS_PER_READ || event.kind === 'checkpoint')
      yield* complete(waiting.splice(0));
  }
  yield* complete(waiting);
}
