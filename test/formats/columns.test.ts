import { pricesIn, read, workbook } from './feeds';

const INR = { currency: 'inr' };
const shop = (pricesIncludeTax, defaultRatePercent = 0) => ({
  ...INR,
  tax: { pricesIncludeTax, defaultRatePercent },
});
const tea = (columns, values, options = INR) =>
  read(`sku,name,price,${columns}\na,Tea,100,${values}\n`, options);

test.each([
  ['Balance Qty', '0', { inStock: false }],
  ['Your Stock Count,Minimum stock', '7,2', { stockQuantity: 7 }],
  ['Opening Stock,Stock in hand', '50,3', { stockQuantity: 3 }],
  ['Opening stock quantity', '5', { stockQuantity: 5 }],
  ['Stock Delhi,Stock Pune', ',4', { stockQuantity: 4 }],
  ['Stock,Track inventory', '0,false', { inStock: true }],
  ['Stock,Allow backorders', '0,yes', { inStock: true }],
  ['Stock', 'Unlimited', { inStock: true }],
  ['Available (Y/N)', 'N', { inStock: false }],
  ['Active,Status', 'yes,Sold out', { inStock: false }],
  ['Status', 'New', { inStock: true }],
  ['GST', '12', { taxRatePercent: 12 }],
  ['GST Slab', 'GST @ 5%', { taxRatePercent: 5 }],
  ['GST,IGST %', '15.25,18', { taxRatePercent: 18 }],
  ['CGST %,SGST %', '2.5,2.5', { taxRatePercent: 5 }],
  ['Tax Code', 'GST_18', { taxRatePercent: 18 }],
  ['Taxable', 'No', { taxRatePercent: 0 }],
  ['HSN/SAC Code', '902', { hsn: '0902' }],
  ['Weight (g)', '1 250', { weightGrams: 1250 }],
  ['Weight (kg)', '0.25', { weightGrams: 250 }],
  ['Weight,Weight unit', '1,lb', { weightGrams: 454 }],
  ['Weight', '500 g', { weightGrams: 500, unit: '500 g' }],
  ['Size,Material', 'XL,Tin', { variantName: 'XL' }],
  [
    'Size,Stock',
    '"S, M, L",4',
    { stockQuantity: 4, variants: [{ name: 'S' }, { name: 'M' }, { name: 'L' }] },
  ],
  ['Available Colours', 'Red|Blue', { variants: [{ options: { Color: 'Red' } }, { price: 10000 }] }],
  ['Tax Exempt', 'Yes', { taxRatePercent: 0 }],
  ['Net Wt,Display,Sold', '80,LED,1', { price: 10000, inStock: true }],
  ['SOH', '0', { inStock: false }],
  ['No. of items in stock', '0', { inStock: false }],
  ['Stock', '(-)3 Nos', { inStock: false }],
  ['Stock', '0 in stock', { inStock: false }],
  ['Stock', 'Only 2 left', { stockQuantity: 2 }],
  ['स्टॉक,जीएसटी', '0,5', { inStock: false, taxRatePercent: 5 }],
  ['Status', 'Temporarily unavailable', { inStock: false }],
  ['Remarks', 'Out of stock', { inStock: false }],
  ['Remarks,Warranty,State,Offer,Sale', 'New,Not available,Goa,Buy 1 get 1,1', { inStock: true }],
  ['CGST Rate,SGST Rate,IGST Rate', '2.5,2.5,0', { taxRatePercent: 5 }],
  ['Rate of GST', '5', { taxRatePercent: 5 }],
  ['Tax Type', 'GST 5%', { taxRatePercent: 5 }],
  ['GST Applicable,GST,Cess %', 'Yes,5,0', { taxRatePercent: 5 }],
  ['Sizes', 'S/M/L/XL', { variants: { length: 4 } }],
  ['Size', '38/40/42', { variants: { length: 3 } }],
  ['Flavours', 'Vanilla|Mango', { variants: [{ name: 'Vanilla' }, { name: 'Mango' }] }],
  ['New price,Dealer price', ',80', { price: 10000 }],
])('%s = %s is read', async (columns, values, facts) => {
  expect((await tea(columns, values)).products).toMatchObject([facts]);
});

test.each([
  ['Is Active (1/0)', '0', /not published/],
  ['Show on website', 'No', /not published/],
  ['Hidden', 'TRUE', /not published/],
  ['Item Status', 'Paused', /not published/],
  ['Hide from store', 'Yes', /not published/],
  ['Publish Status', 'Draft', /not published/],
  ['Active/Inactive', 'Inactive', /not published/],
  ['Available Online', 'No', /not published/],
  ['On Website', 'No', /may change its visibility/],
  ['Sold', 'Yes', /may change its stock/],
  ['S,M,L', '2,0,4', /may change its choices/],
  ['Size', 'S-XL', /are a range/],
  ['After Discount', '80', /could each be the price/],
  ['You Pay', '80', /"price" and "You Pay" could each be the price/],
  ['Price 2027', '120', /could each be the price/],
  ['Festive Discount', '10%', /before or after its discount/],
  ['Offer', '10% off', /under "Offer" may change its discount/],
  ['GST %,Cess %', '28,12', /under "Cess %" may change its tax rate/],
  ['Tax 1 Rate,Tax 2 Rate', '2.5,2.5', /under "Tax 1 Rate" may change its tax rate/],
  ['Qty,Closing Qty', '10,0', /under "Closing Qty" may change its stock/],
  ['Active', 'band', /"band".*noValues/],
  ['Qty', 'khatam', /"khatam".*noValues/],
  ['Status', 'khatam', /"khatam".*noValues/],
  ['Stock', '5 sold', /"5 sold"/],
  ['Stock', 'due 5 Jan', /"due 5 Jan"/],
  ['Availability,Qty', 'लवकरच,5', /"लवकरच"/],
  ['Sold out', 'ho', /"ho"/],
  ['Tax inclusive', 'alag', /"alag" under "Tax inclusive"/],
  ['Taxable', 'maaf', /"maaf" under "Taxable"/],
  ['Stock', 'khatam', /"khatam".*noValues/],
  ['Stock Delhi,Stock Pune', '0,4', /"Stock Delhi" and "Stock Pune" could each be the stock/],
  ['Revised Price', '120', /"price" and "Revised Price" could each be the price/],
  ['GST', '15.25', /"15.25" under "GST".*"ignore"/],
  ['Tax class', 'reduced-rate', /"reduced-rate".*taxClasses/],
])('%s = %s stops the row', async (columns, values, reason) => {
  expect(await tea(columns, values, shop(true, 18))).toMatchObject({
    products: [],
    skipped: [{ row: 2, reason: expect.stringMatching(reason) }],
  });
});

test.each([
  ['GST', '15.25', { ignore: ['GST'] }, { price: 10000 }],
  ['GST %,Cess %', '28,12', { ignore: ['Cess %'] }, { taxRatePercent: 28 }],
  ['Tax class', 'reduced-rate', { taxClasses: { 'Reduced rate': 5 } }, { taxRatePercent: 5 }],
  ['Revised Price', '120', { price: 'Revised Price' }, { price: 12000 }],
  ['Weight', '2', { weightUnit: 'kg' }, { weightGrams: 2000 }],
])('%s = %s is settled by %j', async (columns, values, mapping, facts) => {
  expect((await tea(columns, values, { ...shop(true, 18), mapping })).products).toMatchObject([facts]);
});

test('a weight with no unit is reported, not guessed', async () => {
  const { products, columns } = await tea('Weight', '2');
  expect(products[0].weightGrams).toBeUndefined();
  expect(columns.unread).toEqual([{ column: 'Weight', mayDecide: 'weight', samples: ['2'] }]);
});

test.each([
  ['Name of the Item,Prices (Rs)\nTea,40/\n', { name: 'Tea', price: 4000 }],
  ['Cracker Name,Details,Rate (per box)\nRocket,Loud,40\n', { name: 'Rocket', description: 'Loud' }],
  ['Item,Rates(Rs/KG)\nGhee,600\n', { price: 60000, unit: 'kg' }],
  ['Item,Amount\nTea,40\n', { price: 4000 }],
  ['Name,Price (tax excl.),Price (tax incl.)\nTea,100,118\n', { price: 11800 }],
])('the header of %j is understood', async (csv, facts) => {
  expect((await read(csv, INR)).products).toMatchObject([facts]);
});

test.each([
  ['Item,Rate,MRP,Margin\nOwl,110,160,50\n', /"Rate" and "MRP" could each be the price/],
  ['Item,Price,Sale Price\nOwl,110,160\nCat,40,65\n', /"Price" and "Sale Price" could each be the price/],
  ['Item,Price (P)\nTea,18000\n', /"\(P\)" in "Price \(P\)".*"priceUnit"/],
  ['Item,Rate (per 100)\nBolt,450\n', /"\(per 100\)"/],
  ['Item,Price,Qty (sold)\nTea,180,4\n', /"\(sold\)".*"stockQuantity"/],
  ['Item,Price,GST (half)\nTea,180,5\n', /"\(half\)".*"taxRatePercent"/],
  ['Item,Price (in lakhs)\nTractor,6.5\n', /Write each price in full/],
  ['Particulars,Quantity,Rate,Value\nTea,10 Nos,62.50,625.00\n', /may be the cost of the stock/],
  ['name,amount,unit_amount\nTea,18000,18000\n', /"priceUnit"/],
  ['Item,Unit price,Pack price\nTea,120,300\n', /"Unit price" and "Pack price"/],
  [
    'Item,Price,GST %,Tax inclusive\nMug,500,18,N\nCup,118,18,Y\n',
    /Rows 2 and 3 differ under "Tax inclusive"/,
  ],
  [
    [
      {
        id: 'p',
        title: 'Mug',
        variants: [{ id: 'v', title: 'Mug', price: { amount: 450, currency: 'INR' } }],
      },
    ],
    /priceUnit/,
  ],
])('%j is refused with its remedy', async (content, message) => {
  await expect(read(content, INR)).rejects.toThrow(message);
});

test.each([
  ['Item,Price + GST,GST %\nMug,500,18\n', shop(true), [59000]],
  ['Item,Price,GST %,Tax Mode\nMug,500,18,Exclusive\nCup,118,18,Inclusive\n', shop(true), [59000, 11800]],
  ['Item,Price,GST %,GST Extra\nMug,500,18,Yes\n', shop(true), [59000]],
  ['Price list (GST @ 5% extra)\nItem,Price\nMug,500\n', shop(true, 18), [52500]],
  ['Item,Rate,GST %,Total\nMug,500,18,590\nCup,118,18,118\n', shop(true), [59000, 11800]],
  ['Item,Price (excl. GST)\nMug,500\n', shop(true, 5), [52500]],
  ['Item,Price (excl. GST)\nMug,500\n', shop(false, 5), [50000]],
  ['Item,Price incl. GST,GST %\nMug,590,18\n', shop(false), [50000]],
  [
    'Item,Price,GST %,With\nMug,500,18,N\nCup,118,18,Y\n',
    { ...INR, mapping: { taxIncluded: 'With' } },
    [59000, 11800],
  ],
])('%j is priced as the shop states its prices', async (csv, options, prices) => {
  expect(await pricesIn(csv, options)).toEqual(prices);
});

test('each variant keeps its own rate, HSN and weight', async () => {
  const csv =
    'SKU,Parent SKU,Name,Size,Price,GST %,HSN,Weight (g)\nm,j,Coat,M,2399,5,6201,700\nx,j,Coat,XXL,2999,18,6202,900\n';
  expect((await read(csv, INR)).products[0].variants).toMatchObject([
    { taxRatePercent: 5, hsn: '6201', weightGrams: 700 },
    { taxRatePercent: 18, hsn: '6202', weightGrams: 900 },
  ]);
});

test.each([
  [{ availability: { available: false } }, { inStock: false }],
  [{ availability: { available: true, status: 'backorder' }, stock: 0 }, { inStock: true }],
  [{ inventory: { quantity: 3 } }, { stockQuantity: 3 }],
  [
    {
      stock: [
        { site: 'A', qty: 0 },
        { site: 'B', qty: 2 },
      ],
    },
    { stockQuantity: 2 },
  ],
])('the stock in %j is read', async (fields, facts) => {
  expect((await read([{ name: 'Tea', price: 5, ...fields }])).products).toMatchObject([facts]);
});

test('products that share a name or a serial number are all sold, but a repeated row is not new', async () => {
  const idsIn = async (csv) => (await read(csv)).products.map(({ id }) => id);
  expect(await idsIn('Item,Category,Price\nPot,Clay,6\nPot,Tin,8\nPot,Clay,6\n')).toEqual([
    'pot',
    'pot-2',
    'pot',
  ]);
  expect(await idsIn('S.No,Item,Price\n1,Tea,6\n1,Jam,8\n')).toEqual(['1', '1-2']);
});

test('a merged cell counts in each of its rows', async () => {
  const rows = [
    ['Item', 'Size', 'Price'],
    ['Sheet', 'Single', 600],
    [null, 'Double', 900],
    ['Pillow', 'Big', null],
    [null, 'Odd', 5],
  ];
  const book = workbook({ Notes: [['Hello']], Shop: Object.assign(rows, { merges: ['A2:A3', 'C3:C4'] }) });
  expect(await read(book, INR)).toMatchObject({
    products: [
      { name: 'Sheet', variantName: 'Single', price: 60000 },
      { name: 'Sheet', variantName: 'Double', price: 90000 },
      { name: 'Pillow', price: 90000 },
    ],
    skipped: [{ row: 5 }],
  });
});

test("a record's report covers its variants", async () => {
  const { columns } = await read([{ title: 'Tee', variants: [{ sku: 's', price: 5, member_price: 4 }] }]);
  expect(columns.read).toContainEqual({ field: 'price', column: 'variants.price' });
  expect(columns.unread).toEqual([{ column: 'variants.member_price', mayDecide: 'price', samples: ['4'] }]);
});

test('a column that was followed is reported as read', async () => {
  const { columns } = await tea('Remarks,Tax mode,Shelf', 'Sold out,Exclusive,A4');
  expect(columns.read).toContainEqual({ field: 'inStock', column: 'Remarks' });
  expect(columns.unread).toEqual([{ column: 'Shelf' }]);
});

test.each([
  [
    'a currency that only a cell format shows',
    workbook({
      Shop: [
        ['Item', 'Price'],
        ['Tea', { amount: 90, shownIn: '₹' }],
        ['Mug', { amount: 12, shownIn: '$' }],
      ],
    }),
    /not in the shop's currency/,
  ],
  [
    "a word under an export's stock",
    'Handle,Title,Variant Price,Variant Inventory Qty\nt,Tea,90,4\nm,Mug,12,khatam\n',
    /"khatam"/,
  ],
  ['PrestaShop combinations', 'ID;Name;Price tax included;Combinations\n1;Tea;90;0\n2;Mug;12;3\n', /choices/],
])('%s skips its row', async (_, content, reason) => {
  expect(await read(content, INR)).toMatchObject({
    products: [{ name: 'Tea', price: 9000 }],
    skipped: [{ reason: expect.stringMatching(reason) }],
  });
});

test('a runaway name is shortened', async () => {
  const [{ id, name }] = (await read(`name,price\n${'Tea '.repeat(40_000)},5\n`)).products;
  expect([id.length, name.length, name.at(-1)]).toEqual([240, 255, '…']);
});
