import { CreateTableCommand, DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { marshall } from '@aws-sdk/util-dynamodb';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { html, jsonLd, offer, product, startSite } from '../crawl/site';
import { startCustomApi } from '../platforms/stores/custom';
import { startTestStack } from '../support/stack';

const shared = (id, name, category) => ({
  id,
  sku: id,
  name,
  category,
  brand: 'Hill & Dale',
  description: `<p>${name}, made <b>well</b>.</p>`,
  image: `https://img.shop.example/${id}.jpg`,
});
const size = (size, price, stock) => ({ id: `kurta-${size}`, sku: `kurta-${size}`, size, price, stock });

const CATALOG = [
  { ...shared('007', 'Assam tea', 'Food > Tea'), price: '1.15' },
  { ...shared('jam', 'आलूबुखारा jam', 'Food > Jam'), price: '74.95', stock: 3 },
  { ...shared('lamp', 'Brass lamp', 'Home'), price: '124999.50', stock: 0 },
  { ...shared('sample', 'Free sample', 'Food'), price: '0.00' },
  {
    ...shared('kurta', 'Cotton kurta', 'Clothes'),
    variants: [size('S', '599.00', 0), size('M', '649.00', 7)],
  },
];

function pageOf({ sku, image, price, stock, variants, id, ...facts }) {
  const offerOf = (price, inventoryLevel) =>
    offer(price, { inventoryLevel, availability: inventoryLevel === 0 ? 'OutOfStock' : 'InStock' });
  const hasVariant = variants?.map(({ sku, size, price, stock }) =>
    product(sku, offerOf(price, stock), { size }),
  );
  const group = variants && { '@type': 'ProductGroup', productGroupID: id, hasVariant };
  return html(jsonLd(product(sku, price && offerOf(price, stock), { ...facts, image, ...group })));
}

const KEYS = { accessKeyId: 'merchant-key', secretAccessKey: 'merchant-secret' };
let stack, site, api;

beforeAll(async () => {
  stack = await startTestStack({ demo: false });
  api = await startCustomApi(stack.clock, CATALOG);
  site = await startSite({
    '/feed.json': JSON.stringify(CATALOG),
    ...Object.fromEntries(CATALOG.map((record) => [`/p/${record.id}`, pageOf(record)])),
  });
  const client = new DynamoDBClient(stack.aws.clientOptions(KEYS.accessKeyId));
  const TableName = 'merchant-products';
  await client.send(
    new CreateTableCommand({
      TableName,
      BillingMode: 'PAY_PER_REQUEST',
      KeySchema: [{ AttributeName: 'id', KeyType: 'HASH' }],
      AttributeDefinitions: [{ AttributeName: 'id', AttributeType: 'S' }],
    }),
  );
  for (const record of CATALOG) await client.send(new PutItemCommand({ TableName, Item: marshall(record) }));
  client.destroy();
});
afterAll(() => Promise.all([stack.stop(), site.stop(), api.stop()]));

test('a feed, an API, a database and a crawl give the same products, and only the config differs', async () => {
  const feed = { kind: 'feed', channel: 'https', url: `${site.url}/feed.json` };
  const others = [
    api.source,
    { kind: 'database', engine: 'dynamodb', table: 'merchant-products', region: 'ap-south-1' },
    { ...site.source, requestsPerSecond: 20 },
    feed,
  ];

  async function switchTo(source) {
    const file = { merchantKey: 'shop', catalog: { source, schedule: 'manual' } };
    const merchant = await stack.addMerchant(file, { catalogSecrets: { ...api.secrets, ...KEYS } });
    const { outcome, error, scope, counts } = await syncNow(stack.runtime, merchant);
    expect({ outcome, error, scope }).toEqual({ outcome: 'succeeded', scope: 'full' });
    stack.functions.coldStart();
    const client = await stack.connect('shop');
    const listed = (await client.call('listProducts')).structuredContent.products;
    const products = {};
    for (const { id } of listed)
      products[id] = (await client.call('getProduct', { productId: id })).structuredContent.product;
    return { counts, products };
  }

  const { products } = await switchTo(feed);
  expect(products).toEqual({
    '007': expect.objectContaining({ price: 115, inStock: true, subcategory: 'Tea' }),
    jam: expect.objectContaining({ price: 7495, stockQuantity: 3 }),
    lamp: expect.objectContaining({ price: 12499950, inStock: false }),
    kurta: expect.objectContaining({ price: 59900, variants: [expect.anything(), expect.anything()] }),
  });
  for (const source of others) {
    const after = await switchTo(source);
    expect(after.products).toEqual(products);
    expect(after.counts).toMatchObject({ read: 4, skipped: 1, unchanged: 4, written: 0 });
  }
});
