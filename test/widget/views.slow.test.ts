import axe from 'axe-core';
import { describeInBrowser } from '../support/browser';
import type { Chat } from './hosts';
import { until, useShop } from './setup';
import { filledRef, tour } from './tour';

const WCAG_22_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const items = [{ productId: 'sku_1', quantity: 2 }];

/** What axe finds in either theme, and whether the page is wider than its frame. */
async function faultsOf(chat: Chat): Promise<string[]> {
  const frame = chat.frame();
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  const faults = [];
  for (const theme of ['dark', 'light']) {
    await chat.setTheme(theme);
    const found = await frame.evaluate(async (values) => {
      const { violations } = await window.axe.run({
        runOnly: { type: 'tag', values },
        resultTypes: ['violations'],
        preload: false,
      });
      return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    }, WCAG_22_AA);
    faults.push(...found.map((fault) => `${theme}: ${fault}`));
  }
  const overflows = await frame.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  return overflows ? [...faults, 'scrolls sideways'] : faults;
}

describeInBrowser("the widget's views", () => {
  const shop = useShop();
  const names = (chat: Chat) => chat.widget.locator('.card .name').allInnerTexts();

  test('every view meets WCAG 2.2 AA in both themes, at 320 px', async () => {
    const chat = await shop.chat({ width: 320 });
    const faults = [];
    await tour(shop.stack, chat, 'mug', async (view) => {
      faults.push(...(await faultsOf(chat)).map((fault) => `${view}, ${fault}`));
    });
    expect(faults).toEqual([]);
  }, 300_000);

  test.each(['AppBridge', 'window.openai'] as const)(
    'under %s, each result finds its view when it comes late and without _meta, and mounting only reads',
    async (kind) => {
      const chat = await shop.chat({ kind, dropMeta: true });
      async function shows(tool, args, text) {
        const result = await chat.modelCalls(tool, args, { late: true });
        await chat.widget.getByRole('status', { name: 'Loading' }).waitFor();
        await result.deliver();
        await chat.sees(text);
        return result;
      }
      await shows('listProducts', { searchQuery: 'cofee' }, 'Results for “coffee”');
      await shows('getProduct', { productId: 'sku_oos' }, 'Sold out');
      await shows('quoteCart', { items }, 'Includes ₹23.72 tax');
      await shows('quoteCart', { items: [{ productId: 'peaberry', quantity: 4 }] }, 'Only 3 of');
      await shows('quoteCart', { items: 'none' }, 'could not take that request');
      await shows('quoteCart', { items, buyerRef: 'br_gone' }, 'First name');
      await shows('requestBuyerDetails', { items }, 'Qty 2');

      const buyerRef = await filledRef(chat);
      const link = (amount, attempt) => ({ items, buyerRef, amount, idempotencyKey: buyerRef + attempt });
      await shows('createPaymentLink', link(100, 1), 'The total is ₹498');
      const first = await shows('createPaymentLink', link(49800, 2), 'Link expires in');
      await chat.client.call('cancelPaymentLink', { invoiceNumber: first.invoiceNumber });
      await shows('createPaymentLink', link(49800, 2), 'Payment cancelled');
      expect(chat.contexts).toEqual([]);

      const { invoiceNumber } = (await chat.client.call('createPaymentLink', link(49800, 3)))
        .structuredContent;
      await shop.stack.payu.pay(invoiceNumber, { amount: 100 });
      await shows('createPaymentLink', link(49800, 3), 'A different amount arrived');
      await shop.stack.payu.pay(invoiceNumber, { amount: 49800, force: true });
      await shows('createPaymentLink', link(49800, 3), 'Order confirmed');

      const writing = chat.client.tools.filter(({ annotations }) => !annotations.readOnlyHint);
      expect(chat.calls.filter((call) => writing.some(({ name }) => name === call.name))).toEqual([]);
      // Only the last widget learned something that its result had not told the model.
      const news = [expect.stringContaining(`"invoiceNumber":"${invoiceNumber}","paymentStatus":"paid"`)];
      expect([chat.links, chat.messages, [...new Set(chat.contexts)]]).toEqual([[], [], news]);
    },
  );

  test('browses by page, category, order, price and search, by keyboard too', async () => {
    const chat = await shop.chat({ width: 768 });
    const showsPage = async (args) => {
      const { products } = (await chat.client.call('listProducts', args)).structuredContent;
      await until(async () => `${await names(chat)}` === `${products.map(({ name }) => name)}`);
      expect(products.length).toBeGreaterThan(0);
    };
    await chat.modelCalls('listProducts', { limit: 6 });
    await chat.tap('See all');
    await chat.tap('Load more');
    await showsPage({ limit: 12 });
    await chat.tap('Tea');
    await chat.widget.getByLabel('Sort by').selectOption('price_desc');
    await showsPage({ category: 'Tea', sort: 'price_desc' });
    await chat.fill({ 'Max price': '300' });
    await chat.page.keyboard.press('Enter');
    await showsPage({ category: 'Tea', sort: 'price_desc', maxPrice: 30000 });
    await chat.tap('Remove filter: Up to ₹300');
    await chat.fill({ 'Search the shop': 'mug' });
    await chat.page.keyboard.press('Enter');
    await showsPage({ searchQuery: 'mug', sort: 'price_desc' });

    await chat.button(/^Stoneware mug/).press('Enter');
    await chat.widget.locator('h1:focus', { hasText: 'Stoneware mug' }).waitFor();
    await chat.button('Back').press('Enter');
    await chat.widget.locator('[data-product=mug]:focus').waitFor();
  });

  test("a remount keeps the buyer's changes to a quoted cart, and a new quote replaces them", async () => {
    const chat = await shop.chat();
    await chat.modelCalls('quoteCart', { items });
    await chat.tap('One more Cold-pressed coffee');
    await chat.sees('₹747');
    await chat.remount();
    await chat.sees('₹747');
    await chat.modelCalls('quoteCart', { items });
    await chat.sees('₹498');
    await chat.tap('Remove Cold-pressed coffee');
    await chat.sees('Your cart is empty');
    await until(() => chat.contexts.at(-1).includes('"cart":[]'));
  });

  test('45 variants take two taps, and the pickers know price and stock', async () => {
    const rows = [5, 6, 7, 8, 9, 10, 11, 12, 13].flatMap((size) =>
      ['Black', 'Blue', 'Green', 'Red', 'Tan'].map((colour) => {
        const stock = colour === 'Red' && size === 12 ? 0 : 2;
        return `${colour}${size},boot,Boot,${size > 11 ? 123456 : 900},${stock},${size},${colour}`;
      }),
    );
    const feed = ['id,variant_of,name,price,stock,size,colour', ...rows].join('\n');
    const { merchantKey } = await shop.stack.addMerchant({}, { feed });
    const chat = await shop.chat({ width: 320 }, merchantKey);
    await chat.modelCalls('getProduct', { productId: 'boot' });
    const choose = (name) => chat.widget.getByRole('radio', { name }).check();

    await choose(/^12/);
    await choose('Red , sold out');
    expect(await chat.button('Sold out').isDisabled()).toBe(true);
    expect(await faultsOf(chat)).toEqual([]);
    await choose('Tan');
    await chat.fill({ 'Quantity of Boot': '2' });
    await chat.tap('Add to cart');
    await chat.sees('No more in stock');
    await chat.tap('View cart · 2 items');
    await chat.sees('₹2,46,912');
    await until(() => chat.calls.some(({ name }) => name === 'quoteCart'));
    expect(chat.calls.findLast(({ name }) => name === 'quoteCart').args.items).toEqual([
      { productId: 'boot', variantId: 'Tan12', quantity: 2 },
    ]);
  });

  test("catalog text stays text, a broken picture has a stand-in, and the host's variables apply", async () => {
    const name = `<img src=x onerror=alert(1)> ${'W'.repeat(60)}`;
    const feed = `id,name,price,image\nodd,Odd,10,${shop.stack.url}/health\n`;
    const { merchantKey } = await shop.stack.addMerchant({ name: '<b>Shop</b>' }, { feed });
    const hostContext = { styles: { variables: { '--color-background-primary': 'rgb(250, 240, 230)' } } };
    const chat = await shop.chat({ width: 320, hostContext }, merchantKey);
    // Ingestion strips markup, so it is put in on the way to the widget.
    chat.intercept((_, result) => JSON.parse(JSON.stringify(result).replaceAll('Odd', name)));
    await chat.modelCalls('getProduct', { productId: 'odd' });

    await chat.sees(name);
    await chat.sees('<b>Shop</b>');
    await chat.widget.locator('.product .blank').waitFor();
    const page = await chat.frame().evaluate(() => ({
      images: document.images.length,
      width: document.documentElement.scrollWidth,
      background: getComputedStyle(document.body).backgroundColor,
    }));
    expect(page).toEqual({ images: 0, width: 320, background: 'rgb(250, 240, 230)' });
  });
});
