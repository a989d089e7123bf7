import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { productAt } from '../../functions/catalog/product';
import { readSavedPage } from '../../functions/ingestion/sources/scrape/saved-page';
import { runCli } from '../support/cli';
import { html, jsonLd, offer, product, productPage } from './site';

const folder = mkdtempSync(join(tmpdir(), 'chatshop-pages-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content, name = 'page.html') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** The product as sold, or the reason why it is not. */
async function read(content, settings = {}) {
  const rules = { currency: 'INR', timeZone: 'UTC', now: Date.now(), idFrom: 'sku', ...settings };
  const [entry] = await readSavedPage(saved(content), rules);
  return entry.kind === 'product' ? productAt(entry.product, rules.now) : entry.reason;
}

const page = (...blocks) => html(blocks.map(jsonLd).join(''));
const withOffers = (offers) => page(product('a', offers));
const canonical = '<link rel="canonical" href="https://shop.example/p/tea">';
const meta = (tags) =>
  Object.entries(tags)
    .map(([name, content]) => `<meta property="${name}" content="${content}">`)
    .join('');
const specification = (price, more = {}) => ({ price, priceCurrency: 'INR', ...more });
const onSale = { 'product:price:amount': 100, 'product:sale_price:amount': 80 };
const microdata = (name, price, inside = '', attributes = '') =>
  `<div ${attributes} itemscope itemtype="http://schema.org/Product"><b itemprop="name">${name}</b>${inside}
   <p itemprop="offers" itemscope itemtype="http://schema.org/Offer"><i itemprop="price">${price}</i></p></div>`;

describe('prices', () => {
  test.each([
    ['text', withOffers(offer('1.15')), 115],
    ['a number', withOffers(offer(0.29)), 29],
    ['grouped digits', withOffers(offer('1,24,999.50')), 12499950],
    [
      'one price spelled two ways',
      html(`<meta itemprop="price" content="45.50">${jsonLd(product('a', offer(45.5)))}`),
      4550,
    ],
    ['a range of one price', withOffers(offer(undefined, { lowPrice: '20.00', highPrice: 20 })), 2000],
    [
      'an aggregate of one offer',
      withOffers({ '@type': 'AggregateOffer', lowPrice: 20, offerCount: 1 }),
      2000,
    ],
    ['an offer that is past its date', withOffers(offer(5, { priceValidUntil: '2001-01-01' })), 500],
    ['offers in several currencies', withOffers([offer(1, { priceCurrency: 'USD' }), offer(85)]), 8500],
    ['a bulk offer', withOffers([offer(8, { eligibleQuantity: { minValue: 10 } }), offer(9)]), 900],
    [
      'struck-out and member prices',
      withOffers({
        priceSpecification: [
          specification(100, { priceType: 'https://schema.org/StrikethroughPrice' }),
          specification(110, { priceType: 'ListPrice' }),
          specification(60, { validForMemberTier: { '@id': '#gold' } }),
          specification(80),
        ],
      }),
      8000,
    ],
    ['a meta tag with the price before a sale', html(jsonLd(product('a', offer(80))), meta(onSale)), 8000],
    [
      'an offer that is referred to',
      page({
        '@graph': [
          product('a', { '@id': '#o' }, { '@type': ['Product', 'Book'] }),
          offer(7, { '@id': '#o' }),
        ],
      }),
      700,
    ],
    [
      'a meta tag with a sale that is over',
      html(
        jsonLd(product('a', offer(100))),
        meta({ ...onSale, 'product:sale_price_dates:end': '2001-01-01' }),
      ),
      10000,
    ],
    ['a broken block beside a good one', page('{"@type":"Product",', product('a', offer(3))), 300],
    [
      'comments, stray escapes and raw line breaks',
      page('//<![CDATA[\n{"@type":"Product",/* x */"name":"Pan\\\'s\n,}","offers":{"price":"4",},};\n//]]>'),
      400,
    ],
  ])('%s', async (_name, content, price) => {
    expect(await read(content)).toMatchObject({ price, variants: [] });
  });

  test.each([
    ['₹499<sup>50</sup>', { price: 49950 }],
    ['<span>499</span><span>.50</span>', { price: 49950 }],
    ['<del>900</del> <ins>799</ins>', { price: 79900 }],
    ['<span>900</span> <span>799</span>', expect.stringContaining('"900 | 799" is not a number')],
    ['499<sup>1</sup>', expect.stringContaining('is not a number')],
  ])('shown as %s', async (markup, expected) => {
    const results = [
      await read(html(microdata('Tea', markup))),
      await read(html(`<h1>Tea</h1><p>${markup}</p>`), { selectors: { price: 'p' } }),
    ];
    expect(results).toMatchObject([expected, expected]);
  });

  const range = { '@type': 'AggregateOffer', lowPrice: 499, highPrice: 24999 };
  test.each([
    ['on an aggregate', withOffers(range)],
    ['on a plain offer', withOffers(offer(undefined, { lowPrice: '499', highPrice: '24999' }))],
    ['beside a price', withOffers({ ...range, price: 499 })],
    ['beside an offer at its lowest price', withOffers([offer(499), range])],
    ['in a specification', withOffers({ priceSpecification: { minPrice: 499, maxPrice: 24999 } })],
    ['with no top', withOffers({ '@type': 'AggregateOffer', lowPrice: 499, offerCount: 4 })],
    [
      'whose lowest price is in a meta tag',
      html(jsonLd(product('a', range)), meta({ 'og:price:amount': 499 })),
    ],
  ])('a range %s is not sold at its lowest price', async (_name, content) => {
    expect(await read(content)).toMatch(/(range,|from) "499".*selectors\.variants/);
  });

  test('a range is sold once each variant has its price', async () => {
    const sizes = '<ul><li data-price="499">Small</li><li data-price="24999">Large</li></ul>';
    const selectors = { variants: { each: 'li', name: '&', price: '&@data-price' } };
    const { variants } = await read(html(jsonLd(product('a', range)) + sizes), { selectors });
    expect(variants).toMatchObject([{ price: 49900 }, { price: 2499900 }]);
  });

  test('a stated price that the page shows only struck out, or with GST added, is not charged', async () => {
    const stating = (price, shown) => read(html(jsonLd(product('a', offer(price))) + shown));
    expect(await stating(1900, '<del>₹1,900.00</del><b>₹799</b>')).toMatch(/only struck out/);
    expect(await stating(846.61, '<b>₹999</b>')).toMatch(/only with 18% added/);
    expect(await stating(799, '<del>₹1,900.00</del><b>₹799</b>')).toMatchObject({ price: 79900 });
    expect(await stating(799, '<b>₹799</b><p>Another: <s>₹799</s></p>')).toMatchObject({ price: 79900 });
  });

  test('a struck-out price is never charged', async () => {
    const shown = '<h1>Tea</h1><del><bdi>₹900.00</bdi></del> <ins><bdi>₹799.00</bdi></ins>';
    expect(await read(html(shown), { selectors: { price: 'bdi' } })).toMatchObject({ price: 79900 });
    expect(await read(html(`<s>${microdata('Tea', 900)}</s>`))).toMatch(/no price/);
  });

  test('a trailing comma loses nothing', async () => {
    const block = '{"@type":"Product","name":"Pan","offers":{"price":"18000","priceCurrency":"KRW",}}';
    for (const content of [block, page(block)])
      expect(await read(content, { currency: 'KRW' })).toMatchObject({ name: 'Pan', price: 18000 });
  });

  test('structured data keeps its decimal point in a shop that shows commas', async () => {
    const content = html(`<b>45,50 ₹</b>${jsonLd(product('a', offer('45.50')))}`);
    expect(await read(content, { decimalSeparator: ',', selectors: { price: 'b' } })).toMatchObject({
      price: 4550,
    });
  });

  test.each([
    ['another currency', withOffers(offer(5, { priceCurrency: 'USD' })), /priced in "USD"/],
    [
      'a currency in a meta tag',
      html(jsonLd(product('a', { price: 5 })), meta({ 'og:price:currency': 'USD' })),
      /"USD"/,
    ],
    [
      'a meta tag that differs',
      html(jsonLd(product('a', offer(5))), meta({ 'og:price:amount': 6 })),
      /conflicting prices: "5", "6"/,
    ],
    ['microdata that differs', html(jsonLd(product('a', offer(5))) + microdata('Item a', 6)), /conflicting/],
    ['two blocks that differ', page(product('a', offer(5)), product('a', offer(6))), /conflicting/],
    [
      'the price before a sale that a meta tag shows',
      html(jsonLd(product('a', offer(100))), meta(onSale)),
      /"100", "80"/,
    ],
    [
      'a price that another block strikes out',
      page(
        product('a', offer(100)),
        product('a', offer(80, { priceSpecification: specification(100, { priceType: 'ListPrice' }) })),
      ),
      /"100", "80"/,
    ],
    ['offers that nothing tells apart', withOffers([offer(5), offer(6)]), /conflicting/],
    ['an ambiguous number', withOffers(offer('1.200')), /ambiguous/],
    ['zero', withOffers(offer(0)), /zero/],
    ['no offer', withOffers(undefined), /no price/],
    [
      'only a list price',
      withOffers({ priceSpecification: specification(9, { priceType: 'ListPrice' }) }),
      /no price/,
    ],
    [
      'an unknown availability',
      withOffers(offer(5, { availability: 'ask us' })),
      /"ask us" is not understood/,
    ],
  ])('skips %s', async (_name, content, reason) => {
    expect(await read(content)).toMatch(reason);
  });
});

test.each([
  ...[
    'InStock',
    'LimitedAvailability',
    'OnlineOnly',
    'PreOrder',
    'PreSale',
    'BackOrder',
    'MadeToOrder',
    '',
  ].map((term) => [term, true]),
  ...['OutOfStock', 'SoldOut', 'Discontinued', 'InStoreOnly', 'Reserved'].map((term) => [term, false]),
])('availability "%s" can be ordered: %s', async (term, inStock) => {
  expect(await read(withOffers(offer(5, { availability: `http://schema.org/${term}` })))).toMatchObject({
    inStock,
  });
});

test.each([
  ['12 in stock', { inStock: true }],
  ['Availability: 0 in stock', { inStock: false }],
  ['Ring the shop', expect.stringContaining('"ring the shop" is not understood')],
])(
  'a selector that finds "%s" tells the stock that the structured data leaves out',
  async (words, expected) => {
    const content = html(`<p>${words}</p>${jsonLd(product('a', offer(5)))}`);
    expect([await read(content, { selectors: { availability: 'p' } })]).toMatchObject([expected]);
  },
);

test('properties may start with a capital, as Wix writes them', async () => {
  const Offers = offer(5, { Availability: 'https://schema.org/OutOfStock' });
  expect(await read(page(product('a', undefined, { Offers })))).toMatchObject({ price: 500, inStock: false });
});

describe('variants', () => {
  const soldOut = { availability: 'OutOfStock' };
  const size = (name, price, more?, offerFields?) =>
    product(`k-${name}`, offer(price, offerFields), { name: `Kurta - ${name}`, ...more });
  const group = { '@type': 'ProductGroup', '@id': '#k', productGroupID: 'k', name: 'Kurta' };
  const sizes = (more?) => [size('S', 5, more, soldOut), size('M', 7, more)];
  const url = 'https://shop.example/k';

  test.each([
    ['inside a group', page({ ...group, hasVariant: sizes() })],
    ['that point at their group', page(group, sizes({ isVariantOf: { '@id': '#k' } }))],
    [
      "after a review app's block, which has one price",
      page(product('k-S', offer(5, soldOut), { name: 'Kurta' }), { ...group, hasVariant: sizes() }),
    ],
    ['that name their group', page([...sizes({ inProductGroupWithID: 'k' }), group])],
    [
      "as offers, under the first one's SKU",
      page(
        product(
          'k-S',
          [offer(5, { sku: 'k-S', name: 'S', ...soldOut }), offer(7, { sku: 'k-M', name: 'M' })],
          { name: 'Kurta', url },
        ),
      ),
    ],
    [
      'as a product for each size',
      page([
        size('S', 5, { name: 'Kurta', size: 'S', url }, soldOut),
        size('M', 7, { name: 'Kurta', size: 'M', url }),
      ]),
    ],
  ])('%s', async (_name, content) => {
    expect(await read(content)).toMatchObject({
      id: 'k',
      name: 'Kurta',
      price: 500,
      inStock: true,
      variants: [
        { id: 'k-S', name: 'S', price: 500, inStock: false },
        { id: 'k-M', name: 'M', price: 700, inStock: true },
      ],
    });
  });
});

describe('a group', () => {
  const group = { '@type': 'ProductGroup', productGroupID: 'k', name: 'Kurta' };
  const red = product('k-red', offer(5), { name: 'Red kurta' });

  test('lends its price to variants that have none', async () => {
    const hasVariant = ['S', 'M'].map((size) => ({ sku: size, size }));
    const { variants } = await read(page({ ...group, offers: offer(5), hasVariant }));
    expect(variants.map(({ name, price }) => [name, price])).toEqual([
      ['S', 500],
      ['M', 500],
    ]);
  });

  test.each([
    [{ ...group, hasVariant: [red, { url: 'https://shop.example/blue' }] }],
    [{ ...red, isVariantOf: group }],
  ])('with a page for each variant gives a product for each', async (block) => {
    expect(await read(page(block))).toMatchObject({ id: 'k-red', name: 'Red kurta', price: 500 });
  });
});

describe('related products', () => {
  const own = product('tea', offer(5), { name: 'Tea' });
  const related = product('strainer', offer(9), { name: 'Tea strainer' });
  const elsewhere = { ...related, url: 'https://shop.example/p/strainer' };

  test.each([
    ['in a list', page({ '@type': 'ItemList', itemListElement: [related] }, own)],
    ['in a property', page({ ...own, isRelatedTo: related })],
    ['told by the heading', html(`<h1>Tea</h1>${jsonLd([related, own])}`)],
    ['told by the address', html(jsonLd([elsewhere, own]), canonical)],
    ['of the same name', html(`<h1>Tea</h1>${jsonLd([{ ...elsewhere, name: 'Tea' }, own])}`, canonical)],
    ['in microdata beside it', html(`<h1>Tea</h1>${microdata('Jam', 9)}${jsonLd(own)}`)],
    ['in microdata inside it', html(microdata('Tea', 5, microdata('Jam', 9, '', 'itemprop="isRelatedTo"')))],
  ])('%s', async (_name, content) => {
    expect(await read(content)).toMatchObject({ name: 'Tea', price: 500, variants: [] });
  });

  test.each([
    ['only a related one', html(`<h1>Tea</h1>${jsonLd(elsewhere)}`, canonical), /has no product/],
    [
      'only a related card',
      html(`<h1>Tea</h1><a href="/p/jam">${microdata('Jam', 9)}</a>`, canonical),
      /has no product/,
    ],
    ['a category', html(`<h1>All</h1>${jsonLd([own, related])}`), /several products/],
  ])('a page with %s gives none', async (_name, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

describe('the other fields', () => {
  test('from JSON-LD and breadcrumbs', async () => {
    const itemListElement = ['Home', 'Food', 'Hot drinks', 'Tea &amp; co'].map((name, at) => ({
      position: at + 1,
      name,
    }));
    const tea = product(undefined, offer(5, { inventoryLevel: { value: 3 } }), {
      name: 'Tea &amp; co',
      description: '<p>Strong</p>',
      image: [{ '@type': 'ImageObject', url: '../tea.jpg' }],
      brand: { name: 'Hill' },
    });
    expect(
      await read(html(jsonLd([tea, { '@type': 'BreadcrumbList', itemListElement }]), canonical)),
    ).toMatchObject({
      id: 'p/tea',
      name: 'Tea & co',
      description: 'Strong',
      imageUrl: 'https://shop.example/tea.jpg',
      category: 'Food',
      subcategory: 'Hot drinks',
      stockQuantity: 3,
      metadata: { brand: 'Hill' },
    });
  });

  test('from meta tags', async () => {
    const tags = { 'og:title': 'Tea', 'og:price:amount': '1,299.00', 'og:availability': 'out of stock' };
    expect(await read(html('', canonical + meta(tags)))).toMatchObject({
      name: 'Tea',
      price: 129900,
      inStock: false,
    });
  });

  test('from selectors, which also check the structured price', async () => {
    const body = `<h1>Kurta</h1><p data-sku="k"><s>Rs. 900</s> <b>Rs. 799/-</b></p><em>1 piece</em>
      <select><option value="">Choose</option><option value="s" disabled>S</option><option value="m">M</option></select>`;
    const variants = { each: 'option:not([value=""])', name: '&', sku: '&@value', soldOut: '&[disabled]' };
    const selectors = { sku: 'p@data-sku', price: 'p b', unit: 'em', variants };
    const kurta = {
      id: 'k',
      name: 'Kurta',
      unit: '1 piece',
      variants: [
        { id: 's', name: 'S', price: 79900, inStock: false },
        { id: 'm', name: 'M', price: 79900, inStock: true },
      ],
    };
    expect(await read(html(body), { selectors })).toMatchObject(kurta);

    const stale = html(body + jsonLd(product('k', offer(900), { name: 'Kurta' })));
    expect(await read(stale, { selectors })).toMatch(/conflicting/);
    expect(await read(stale, { selectors, ignore: ['jsonLd'] })).toMatchObject(kurta);
    expect(await read(html(body.replaceAll('s>', 'i>')), { selectors: { price: 'p *' } })).toMatch(
      /conflicting/,
    );

    const withOnePrice = html(body + jsonLd(product('k', offer(799), { name: 'Kurta' })));
    expect(await read(withOnePrice, { selectors: { variants, unit: 'em' } })).toMatchObject(kurta);
  });

  test('in the encoding that the page declares', async () => {
    const content = html(jsonLd(product('a', offer(5), { name: 'Café' })), '<meta charset="windows-1252">');
    expect(await read(Buffer.from(content, 'latin1'))).toMatchObject({ name: 'Café' });
  });
});

test.each([
  ['JSON-LD past mending', page('{"@type":"Product","name":"5" pan"}'), {}, /JSON-LD that is not valid/],
  ['JSON-LD with no product', '{"@type":"WebSite"}', {}, /no schema.org Product/],
  ['endless nesting', '<div>'.repeat(500_000), {}, /more than 512 deep/],
  [
    'references that multiply',
    page([
      { '@id': 'v', sku: 'v', offers: Array(900).fill(offer(5)) },
      product('a', [], { hasVariant: Array(900).fill('v') }),
    ]),
    {},
    /too intricate/,
  ],
  ['a huge page', html(' '.repeat(6_000_000)), {}, /limit of 5 MB/],
  ['a bad selector', productPage('a', 5), { selectors: { price: 'p[' } }, /"p\[" is not a CSS selector/],
])('refuses %s', async (_name, content, settings, message) => {
  await expect(read(content, settings)).rejects.toThrow(message);
});

describe('catalog preview', () => {
  const preview = (path, ...flags) => runCli(['catalog', 'preview', path, '--json', ...flags]);
  const samples = join(import.meta.dirname, '../../../shared/samples');

  test('reads a saved page, with its settings', async () => {
    const settings = saved('{"selectors":{"price":"b"}}', 'settings.json');
    const { stdout } = await preview(saved(html('<h1>Tea</h1><b>₹5</b>')), '--page-settings', settings);
    expect(JSON.parse(stdout)).toMatchObject({ products: [{ name: 'Tea', price: 500 }], skipped: [] });
  });

  test('fails on a page with no product', async () => {
    expect(await preview(saved(html('<h1>Sign in</h1>')))).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('The HTML page has no product'),
    });
  });

  (existsSync(samples) ? test : test.skip)("reads a real shop's JSON-LD", async () => {
    const name = 'jsonld-graph-product.jsonld';
    const { currency, spotChecks } = JSON.parse(readFileSync(join(samples, 'expected.json'), 'utf8')).files[
      name
    ];
    const [{ sourceKey, ...facts }] = spotChecks;
    const { stdout } = await preview(join(samples, name), '--currency', currency);
    expect(JSON.parse(stdout).products).toMatchObject([{ ...facts, id: sourceKey, variants: [] }]);
  });
});
