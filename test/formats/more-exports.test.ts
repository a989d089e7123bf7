import { read } from './feeds';

const INR = { currency: 'inr' };
const SHOPIFY = 'Handle,Title,Option1 Name,Option1 Value,Variant Price,Variant Grams,Variant Taxable';

test.each([
  [
    'Wix',
    `handleId,fieldType,name,productImageUrl,collection,sku,price,surcharge,visible,discountMode,discountValue,inventory,productOptionName1,productOptionDescription1
p1,Product,Ring,a_1~mv2.jpg;b.jpg,Gold;New,,500.0,,true,PERCENT,10.0,InStock,Colour,#fff:White;#000:Black;#f00:Red
p1,Variant,,,,,,-100.0,true,,,0,,#fff:White
p1,Variant,,,,R-B,,100.0,true,,,InStock,,#000:Black
p1,Variant,,,,,,,false,,,4,,#f00:Red
p2,Product,Cuff,,,,300.0,,true,AMOUNT,50.0,5,Size,S;M
p3,Product,Old,,,,300.0,,false,PERCENT,0.0,5,,`,
    [
      {
        id: 'p1',
        category: 'Gold',
        imageUrl: 'https://static.wixstatic.com/media/a_1~mv2.jpg',
        variants: [
          { id: 'White', price: 36000, inStock: false, options: { Colour: 'White' } },
          { id: 'R-B', price: 54000, inStock: true },
        ],
      },
      { id: 'p2', price: 25000, stockQuantity: 5, variants: [{ name: 'S' }, { name: 'M' }] },
    ],
  ],
  [
    'Wix',
    `handle,fieldType,name,visible,media,price,strikethroughPrice,inventory,sku,productOptionName1,productOptionChoices1
mug,PRODUCT,Mug,TRUE,,,,,,Size,S;L
mug,VARIANT,,TRUE,,300,350,6,M-S,Size,S
mug,VARIANT,,TRUE,,320,,OUT_OF_STOCK,M-L,Size,L
mug,MEDIA,,,https://example.com/m.jpg,,,,,,`,
    [
      {
        imageUrl: 'https://example.com/m.jpg',
        variants: [
          { price: 30000, stockQuantity: 6 },
          { price: 32000, inStock: false },
        ],
      },
    ],
  ],
  [
    'Squarespace',
    `Product ID [Non Editable],Variant ID [Non Editable],Product Type [Non Editable],Title,SKU,Option Name 1,Option Value 1,Price,Sale Price,On Sale,Stock,Categories,Visible,Hosted Image URLs
a,1,PHYSICAL,Mat,M-L,Size,Large,1400.00,1000.00,Yes,2,"/home/desk, /new",Yes,https://example.com/1.jpg https://example.com/2.jpg
,2,,,M-S,Size,Small,900.00,500.00,No,0,,,
b,3,PHYSICAL,Old,O,,,5.00,0.00,No,Unlimited,,No,`,
    [
      {
        id: 'a',
        category: 'home',
        subcategory: 'desk',
        imageUrl: 'https://example.com/1.jpg',
        variants: [
          { id: 'M-L', name: 'Large', price: 100000, stockQuantity: 2 },
          { id: 'M-S', price: 90000, inStock: false },
        ],
      },
    ],
  ],
  [
    'Etsy',
    `TITLE,PRICE,CURRENCY_CODE,QUANTITY,VARIATION 1 NAME,VARIATION 1 VALUES,VARIATION 2 NAME,VARIATION 2 VALUES,SKU
Kurta,1600,INR,9,Size,"S,M",Colour,"Red,Blue","K1,K2,K3,K4"`,
    [
      {
        id: 'kurta',
        stockQuantity: 9,
        variants: ['S / Red', 'S / Blue', 'M / Red', 'M / Blue'].map((name) => ({ name })),
      },
    ],
  ],
  [
    'Zoho',
    `Item ID,Item Name,HSN/SAC,Rate,Taxable,Product Type,Intra State Tax Rate,Status,Usage unit,Purchase Rate,Vendor,Opening Stock,Stock On Hand,Sellable
1,Filter,8421,INR 380.00,true,goods,18,Active,pcs,INR 200.00,Acme,50,3,true
2,Rice,1006,INR 60.00,false,goods,,Active,kg,INR 40.00,,,,true
3,Box,,INR 9.00,true,goods,18,Active,pcs,,,,,false`,
    [
      { price: 38000, taxRatePercent: 18, hsn: '8421', category: '', stockQuantity: 3, unit: 'pcs' },
      { taxRatePercent: 0, inStock: true },
    ],
  ],
  [
    'Vyapar',
    `Item name*,Item code,HSN,Default Mrp,Sale price,Purchase price,Discount Type,Sale Discount,Current stock quantity,Minimum stock quantity,Tax Rate,Inclusive Of Tax,Base Unit (x)
Flask,F1,9617,600,500,300,Discount %,10,4,1,GST@18%,Y,PIECES
Cup,,,,100,60,Discount Amount,15,-2,0,IGST@12%,Y,`,
    [
      { id: 'F1', price: 45000, stockQuantity: 4, taxRatePercent: 18, unit: 'PIECES' },
      { price: 8500, inStock: false },
    ],
  ],
  [
    'PrestaShop',
    `Product ID;Active (0/1);Name *;Price tax included;On sale (0/1);Discount amount;Discount percent;Discount to (yyyy-mm-dd);Reference #;Quantity;Unit price;Available for order (0 = No, 1 = Yes);Out of stock
1;1;Tea;300;0;;10;2099-01-01;T1;0;120;1;1
2;1;Jam;200;1;50;;2020-01-01;;0;;1;0
3;1;Old;200;0;;;;;5;;0;0`,
    [
      { id: '1', sku: 'T1', price: 27000, inStock: true },
      { price: 20000, inStock: false },
    ],
  ],
  [
    'Amazon listings report',
    'item-name\tseller-sku\tprice\tquantity\tasin1\tproduct-id\tstatus\nJug\tA\t549\t0\tB0\tB0\tActive\nJug\tB\t599\t8\tB0\tB0\tActive\nJug\tC\t9\t8\tB0\tB0\tIncomplete',
    [
      { id: 'A', inStock: false },
      { id: 'B', price: 59900 },
    ],
  ],
  [
    'OpenAI product feed',
    ['S', 'M', 'L'].map((fit) => ({
      item_id: fit,
      title: 'Shirt',
      price: '900.00 INR',
      availability: 'in_stock',
      group_id: 'shirt',
      variant_dict: { fit },
      is_eligible_checkout: fit !== 'L',
    })),
    [{ id: 'shirt', variants: [{ options: { fit: 'S' } }, { id: 'M' }] }],
  ],
  [
    'ACP feed',
    [
      {
        id: 'p',
        variants: [
          {
            id: 'v',
            title: 'Basket',
            description: { plain: 'Cane' },
            price: { amount: 45000, currency: 'INR' },
            list_price: { amount: 50000, currency: 'INR' },
            variant_options: [{ name: 'Size', value: 'Large' }],
          },
        ],
      },
    ],
    [{ name: 'Basket', description: 'Cane', price: 45000, variantName: 'Large' }],
  ],
  [
    'Shopify CSV',
    `${SHOPIFY},GST %,HSN Code\ncoat,Coat,Size,M,2399,700,true,5,6201\ncoat,,,XXL,2999,900,true,18,\nbook,Book,,,99,0,false,,`,
    [
      {
        hsn: '6201',
        variants: [
          { taxRatePercent: 5, weightGrams: 700 },
          { taxRatePercent: 18, weightGrams: 900 },
        ],
      },
      { taxRatePercent: 0 },
    ],
  ],
  [
    'WooCommerce CSV',
    'Type,SKU,Name,Published,Regular price,Tax class,Weight (kg),Meta: hsn_code\nsimple,a,Tea,1,99,gst-5,.25,0902',
    [{ taxRatePercent: 5, weightGrams: 250, hsn: '0902' }],
  ],
])('%s needs no mapping', async (format, content, products) => {
  expect(await read(content, INR)).toMatchObject({ columns: { format }, products });
});

test('a mapping adds to a known export', async () => {
  const csv = `${SHOPIFY},Diwali,Slab,Origin\ncoat,Coat,Size,M,2399,,,1999,5,Leh\ncoat,,,L,2999,,,,18,\n`;
  const mapping = { price: 'Diwali', taxRatePercent: 'Slab', metadata: { origin: 'Origin' } };
  expect((await read(csv, { ...INR, mapping })).products).toMatchObject([
    {
      id: 'coat',
      metadata: { origin: 'Leh' },
      variants: [{ price: 199900 }, { price: 299900, taxRatePercent: 18 }],
    },
  ]);
  const variants = ['S', 'M'].map((option1) => ({ id: option1, option1, price: '5.00' }));
  const json = [{ id: 1, title: 'Tee', body_html: '', variants, extra: { slab: 12 } }];
  expect(await read(json, { mapping: { taxRatePercent: 'extra.slab' } })).toMatchObject({
    columns: { format: 'Shopify JSON' },
    products: [{ taxRatePercent: 12, variants: [{ name: 'S' }, { name: 'M' }] }],
  });
});

test('a WooCommerce variation for any colour is expanded, after the exact ones, on one shared count', async () => {
  const csv = `ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s)
2,variable,2,Shirt,1,1,3,,,Colour,"Red, Blue\\, dark, Gold"
21,variation,any,Shirt,1,1,parent,10,2,Colour,
22,variation,gold,Shirt - Gold,1,1,parent,15,2,Colour,Gold
3,simple,3,Bag,1,1,0,300,,,
`;
  expect((await read(csv)).products).toMatchObject([
    { name: 'Bag', inStock: false },
    {
      stockQuantity: 3,
      variants: [
        { id: 'any:Red', price: 1000 },
        { id: 'any:Blue, dark', price: 1000 },
        { id: 'gold', price: 1500 },
      ],
    },
  ]);
});

test("an ACP feed's amounts are minor units even as text, or beside a variant with none", async () => {
  const variant = (id, amount) => ({
    id,
    title: id,
    price: { amount, currency: 'INR' },
    availability: { available: true },
  });
  const feed = [{ id: 'p', title: 'Shirt', variants: [variant('S', null), variant('M', '89900')] }];
  expect((await read(feed, INR)).products).toMatchObject([{ price: 89900 }]);
});
