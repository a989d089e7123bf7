import { productAt } from '../../functions/catalog/product';
import { readProducts } from '../../functions/catalog/store';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { openTable } from '../../functions/platform/table';
import { createTestClock } from '../support/clock';
import { startTestStack } from '../support/stack';
import { bigcommerce } from './stores/bigcommerce';
import { customApi } from './stores/custom';
import { magento } from './stores/magento';
import { salesforce } from './stores/salesforce';
import { shopify } from './stores/shopify';
import { startStore } from './stores/store';
import { woocommerce } from './stores/woocommerce';

export const PLATFORMS = [shopify, woocommerce, bigcommerce, magento, salesforce, customApi()];
/** The products of `sampleProducts` that can be sold. */
export const SOLD = ['1', '2', '3', '4', '6'];

/** One stack for a test file. Its clock jumps over waits, and lists them in `waits`. */
export function useShops() {
  const waits = [];
  const clock = createTestClock();
  clock.sleep = async (ms) => {
    waits.push(ms);
    clock.advance(ms);
  };
  const stores = [];
  const shops = { waits, clock, stack: undefined, open, start };
  beforeAll(async () => {
    shops.stack = await startTestStack({ demo: false, clock });
  });
  afterEach(async () => {
    await Promise.all(stores.splice(0).map((store) => store.stop()));
    waits.length = 0;
  });
  afterAll(() => shops.stack.stop());

  async function start(platform, products?) {
    const store = await startStore(platform, { clock, products });
    stores.push(store);
    return store;
  }

  /** A store, and a merchant of its own who reads it. */
  async function open(platform, { products, source, secrets, tax } = {}) {
    const { stack } = shops;
    const store = await start(platform, products);
    const catalog = { schedule: 'manual', source: { ...store.source, ...source } };
    const merchant = await stack.addMerchant(
      { catalog, ...(tax && { tax }) },
      { catalogSecrets: secrets ?? store.secrets },
    );
    const { merchantKey } = merchant;
    const everId = new Set();

    /** What is on sale now, by id. */
    async function onSale(...moreIds) {
      for (const id of [...SOLD, ...moreIds, ...store.products.map(({ id, sku }) => sku ?? id)])
        everId.add(String(id));
      const stored = await readProducts(openTable(stack.runtime, 'products'), clock, merchantKey, [
        ...everId,
      ]);
      return Object.fromEntries([...stored].map(([id, product]) => [id, productAt(product, clock.now())]));
    }

    async function post({ body, headers }) {
      const reply = await fetch(`${stack.url}/catalog/webhook?merchantKey=${merchantKey}`, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json', ...headers },
      });
      return { status: reply.status, ...(await reply.json()) };
    }

    const sync = (options?) => syncNow(stack.runtime, merchant, options);
    const idsOnSale = async () => Object.keys(await onSale()).sort();
    return { store, merchant, merchantKey, sync, onSale, idsOnSale, post };
  }

  return shops;
}
