import { read } from './feeds';

// Each answer lists the products in order: rupees, then "out" or the count, then the tax rate.
test.each([
  [
    'Item Name,Sales Price,Sales Price Tax Inclusive,Purchase Price,GST Tax Rate(%),Current Stock\nAtta 5kg,240,Yes,205,5,30\nSoap,42,Yes,33,18,0\n',
    '240 x30 5%, 42 out 18%',
  ],
  [
    'Sr No,Product,MRP (₹),Selling Price (₹),Stock (Nos),Rack\n1,Toor Dal,180,165,40,A1\n2,Poha,60,55,12,A2',
    '165 x40, 55 x12',
  ],
  [
    'Sharma Sweets\nRate list\n\nItem,Rate (per kg),Shelf life\nKaju Katli,1100,7 days\nRasgulla,420,2 days',
    '1100, 420',
  ],
  [
    'Dish,Category,Price (Rs.),Veg/Non-Veg,Available\nMasala Dosa,South,90,Veg,Yes\nEgg Curry,Mains,140,Non-Veg,No\n',
    '90, 140 out',
  ],
  [
    'Design No,Saree Name,Fabric,Price,Qty,Status\nD1,Paithani,Silk,"12,500",2,New Arrival\nD2,Ilkal,Cotton,"2,200",0,Active\n',
    '12500 x2, 2200 out',
  ],
  [
    'ISBN,Book Title,Author,Publisher,Pages,Price (INR),Stock\n9788100000011,Godan,Premchand,Own,312,199,8\n',
    '199 x8',
  ],
  [
    'Product Name,Batch No,Expiry Date,MRP,GST (%),Stock Qty,Mfr\nORS,B12,03/2028,22.50,5,140,Own\n',
    '22.5 x140 5%',
  ],
  ['नाव,किंमत,साठा\nचिवडा,120,आहे\nलाडू,300,संपला\nचकली,150,12\n', '120, 300 out, 150 x12'],
  ['सामान,दाम (रु),स्टॉक\nचावल,60,25\nचीनी,45,खत्म\n', '60 x25, 45 out'],
  [
    'Item Code,Item,HSN,Price (incl. GST),GST %,Qty (pcs),Supplier\nH1,Hammer,8205,350,18,14,Local\n',
    '350 x14 18%',
  ],
  ['Item,Rate (excl. GST),GST Rate,Closing Stock\nLED Bulb,100,18%,50 Nos\n', '118 x50 18%'],
  ['Product,Price (Incl. of all taxes),Net Weight,Ingredients\nPickle,180/-,400 g,"Mango, oil"\n', '180'],
  [
    'Model,Brand,Item Name,MRP,Offer Price,Warranty,In Stock (Y/N)\nM1,Own,Mixer,3999,2899,2 years,Y\nM2,Own,Iron,999,,1 year,N\n',
    '2899, 999 out',
  ],
  ['Name,Price (Rs/kg),Stock (kg),Origin\nOnion,38,120.5,Nashik\nGarlic,220,0,Indore\n', '38 x120, 220 out'],
  ['Item,Price (250 g),Roast,Notes\nFilter Coffee,210,Dark,Chocolate\nPeaberry,260,Medium,\n', '210, 260'],
  [
    'Name of Item,Unit,Sale Rate,Purchase Rate,GST Applicable,GST Rate,Opening Qty\nMilk,Ltr,58,52,Not Applicable,,40\nGhee,Kg,640,560,Applicable,5,6\n',
    '58 x40 0%, 640 x6 5%',
  ],
  [
    'SKU,Title,Price,Stock,Reorder Level,Last Updated\nk1,Kurta,899,50+,5,12/12/2026\nk2,Dupatta,349,>10,5,12/12/2026\n',
    '899 x50, 349 x10',
  ],
  [
    'Item\tPrice\tAvailability\tLead time\nName Plate\t1200\tMade to order\t5 days\nDiya\t80\tReady stock\t\n',
    '1200, 80',
  ],
  ['Product,Price,Quantity,Remarks\nTulsi,60,25 pots,Needs sun\nRose,120,NIL,\n', '60 x25, 120 out'],
  [
    'S.No.,Particulars,Packing,Rate (₹ per box),Case Qty\n1,Sparklers,10 pcs,45,100\n2,Flower Pots,5 pcs,120,40\n',
    '45, 120',
  ],
  ['Item,Price,CGST (%),SGST (%),Stock\nNotebook,60,6,6,200\nPen,10,9,9,500\n', '60 x200 12%, 10 x500 18%'],
  [
    'Item,Price,Tax Type,Tax Rate,Status\nCake,550,Inclusive,5%,Best Seller\nBun,20,Inclusive,5%,Available\n',
    '550 5%, 20 5%',
  ],
  [
    'Name,Price,Taxable,Stock,Barcode\nCurd,35,No,20,8900000000011\nButter,58,Yes,-,8900000000028\n',
    '35 x20 0%, 58',
  ],
  [
    'Name,Price,Stock,Note\nA,10,1,x\nB,20,2,y\nC,30,3,z\nD,40,4,x\nE,50,5,y\nF,60,6\n',
    '10 x1, 20 x2, 30 x3, 40 x4, 50 x5, 60 x6',
  ],
  ['Item,Price\r\nChai,15\r\nVada Pav,20\r\nMisal,80\r\nThali,150', '15, 20, 80, 150'],
  [
    'Product Name,Purity,Weight (g),Making Charges,Price,Pieces Available\nAnklet,92.5,24,400,3200,3\n',
    '3200 x3',
  ],
  ['Item;Price [INR];Stock [units];GST [%];Country of Origin\nBat;1450;7;5;India\n', '1450 x7 5%'],
  [
    'Product,Price (each),Min Order Qty,Delivery Charges,Rating,Sold Out\nRakhi,40,1,50,4.5,No\nThread,15,1,50,4,Yes\n',
    '40, 15 out',
  ],
  [
    '[{"sku":"a","name":"Agarbatti","mrp":60,"price":55,"stock":"18","gst":5,"status":"ACTIVE","rack":"B"}]',
    '55 x18 5%',
  ],
  [
    '<items><item><name>Jaggery</name><price>Rs. 70</price><stock>In Stock</stock><fssai>100</fssai></item></items>',
    '70',
  ],
])('%j sells as it stands', async (content, answer) => {
  const { products, skipped } = await read(content, {
    currency: 'inr',
    tax: { pricesIncludeTax: true, defaultRatePercent: 18 },
  });
  const facts = products.map(({ price, inStock, stockQuantity, taxRatePercent }) =>
    [
      price / 100,
      inStock ? stockQuantity && `x${stockQuantity}` : 'out',
      taxRatePercent !== undefined && `${taxRatePercent}%`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  expect({ sold: facts.join(', '), skipped }).toEqual({ sold: answer, skipped: [] });
});
