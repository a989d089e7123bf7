import { expectAccessible } from '../support/accessibility';
import { describeInBrowser, launchBrowser } from '../support/browser';
import { startTestStack } from '../support/stack';
import { signInBrowser, WITH_CONSOLE } from './support';

describeInBrowser('the catalog screens in a browser', () => {
  let stack, browser;
  beforeAll(async () => {
    [stack, browser] = await Promise.all([startTestStack({ demo: false }), launchBrowser()]);
  });
  afterAll(() => Promise.all([browser.close(), stack.stop()]));

  test('a dropped file is asked about, previewed with its pictures and published', async () => {
    const { merchantKey } = await stack.addMerchant(WITH_CONSOLE);
    const page = await browser.newPage({ viewport: { width: 360, height: 740 } });
    const refusedByPolicy = [];
    page.on(
      'console',
      (message) => /Content Security/.test(message.text()) && refusedByPolicy.push(message.text()),
    );
    const sees = async (name) => {
      await page.getByRole('heading', { name, level: 1, exact: true }).waitFor();
      await expectAccessible(page);
    };
    const cell = '"""><img src=x> & co"';
    const drop = async () => {
      const text = `Cheez;Daam;image;${cell}\n${cell};120;${stack.url}/local/pictures/bag-brick-hills.svg;${cell}\n`;
      const dataTransfer = await page.evaluateHandle((content) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], '<i>list</i>.csv'));
        return transfer;
      }, text);
      await page.dispatchEvent('main', 'drop', { dataTransfer });
    };

    await signInBrowser(page, stack, merchantKey);
    await page.getByRole('link', { name: 'Catalog', exact: true }).click();
    await page.getByRole('link', { name: 'Upload a file' }).click();
    await sees('Upload a file');
    await page.route(`${stack.aws.endpoint}/**`, (route) => route.abort(), { times: 1 });
    await drop();
    await page.getByText('“<i>list</i>.csv” could not be sent').waitFor();
    await drop();

    await sees('A question about your file');
    await page.getByLabel('Column Cheez').selectOption('Product name');
    await page.getByLabel('Column Daam').selectOption('Price');
    await page.getByRole('button', { name: 'Preview with these choices' }).click();
    await sees('Preview');
    await page.reload();
    await page.locator('img').scrollIntoViewIfNeeded();
    await page.waitForFunction(() => document.querySelector('img').naturalWidth > 0);
    expect(await page.locator('main :is(img, i)').count()).toBe(1);

    await page.getByRole('button', { name: 'Publish' }).dblclick();
    await sees('Published');
    await page.goBack();
    await sees('Published');
    await page.getByRole('link', { name: 'See your products' }).click();
    await sees('Catalog');
    await page.getByText('₹120').waitFor();
    await page.getByRole('link', { name: 'Insight' }).click();
    await sees('Insight');
    expect(refusedByPolicy).toEqual([]);
  }, 90_000);
});
