import { withCountTimes } from '../../functions/ingestion/sync/count-times';
import { productItem, writeUnlessNewer } from '../../functions/ingestion/sync/items';
import { readAvailableProducts } from '../../functions/inventory/stock';
import { readItems } from '../../functions/platform/batch-read';
import { openTable } from '../../functions/platform/table';
import { flaggedAt, isInStore } from './store';

/** Some PayU accounts refuse the paise in the price of salt. */
export const PRICES = { tea: 20000, salt: 7495, jam: 7500, cap: 30000 };
/** Jam is counted, and the cap's sizes share one count. */
export const COUNTED = ['jam', 'cap'];
export const SIZES = ['S', 'M'];

export const unitsOf = (lines, productId) =>
  lines.reduce((units, line) => units + (line.productId === productId ? line.quantity : 0), 0);

/** A merchant who never restocks. Its feed is written as a sync writes one, but with no file and no faults. */
export function createMerchant(world, runtime) {
  const { timeline, random, received, store } = world;
  const products = openTable(runtime, 'products');
  const stocked = Object.fromEntries(COUNTED.map((id) => [id, random.pick([1, 2, 3, 5, 12])]));
  const counts = { ...stocked };
  /** When each count was last read as changed. */
  const changedAt = {};
  let edition = 0;
  let readAt;

  function productOf([id, price]) {
    const inStock = counts[id] !== 0;
    const variants = id === 'cap' ? SIZES.map((size) => ({ id: size, name: size, price, inStock })) : [];
    const description = `Edition ${edition}`;
    return {
      id,
      name: id,
      description,
      price,
      currency: 'inr',
      inStock,
      stockQuantity: counts[id],
      variants,
      metadata: {},
    };
  }

  /** A store takes the stock of its own orders, and the merchant takes off those that it was told of. */
  const takenInStore = () =>
    (world.aws?.orders() ?? [])
      .filter((order) => isInStore(world, order) || flaggedAt(order))
      .flatMap(({ bill }) => bill.lines);

  /** With `recounted`, the counts are lowered by every order that the merchant has had. Otherwise only text changes. */
  async function sendFeed({ recounted }) {
    const orders = new Map(
      received.filter(({ type }) => type === 'order.paid').map(({ data }) => [data.invoiceNumber, data]),
    );
    const lines = store ? takenInStore() : [...orders.values()].flatMap((order) => order.lines);
    for (const id of recounted || store ? COUNTED : []) {
      const count = Math.max(0, stocked[id] - unitsOf(lines, id));
      if (count !== counts[id]) [counts[id], changedAt[id]] = [count, timeline.now() - 1];
    }
    edition += 1;
    readAt = timeline.now() - 1;
    const items = Object.entries(PRICES)
      .map(productOf)
      .map((product) => productItem('shop', product.id, JSON.stringify(product), timeline.now() - 1));
    const stored = await readItems(
      products,
      timeline,
      items.map(({ pk, sk }) => ({ pk, sk })),
    );
    await writeUnlessNewer(products, withCountTimes(items, stored));
  }

  const onSale = () => readAvailableProducts({ products, clock: timeline }, 'shop', COUNTED);
  return { stocked, counts, changedAt, readAt: () => readAt, sendFeed, onSale };
}
