import { isCurrency } from '../../platform/money';
import { nameKey } from './values';

/** A date column that went unnoticed would keep its sale on for ever, so every likely wording is listed. */
function saleDateNames(edges: string): string {
  const sales =
    'sale,sale price,date sale price,sale price dates,date on sale,offer,offer price,special,special price,promo,' +
    'promotion,discount,deal,';
  return sales
    .split(',')
    .flatMap((sale) =>
      edges
        .split(',')
        // A bare "Expiry date" is the food's, not the sale's.
        .filter((edge) => sale || /^valid |^start$|^end$/.test(edge))
        .flatMap((edge) => ['', 'date', 'time', 'on'].map((end) => sale + edge + end)),
    )
    .join();
}

/** What the shopper pays, after any discount. */
const SELLING_PRICES =
  'selling price,your selling price,sell price,selling rate,sale rate,sales rate,sp,our price,final price,' +
  'calculated price,current price';
/** What a discount is taken from. */
const LIST_PRICES =
  'regular price,normal price,retail price,base price,list price,original price,mrp,default mrp,maximum retail price';

/** The likeliest first. They cover Google Merchant Center and Facebook feeds too. */
const EVERYDAY_NAMES = {
  id:
    'id,_id,product id,item id,offer id,retailer id,content id,variant id,sku,sku id,sku code,product sku,item sku,' +
    'seller sku,seller sku id,product code,item code,code,internal reference,article number,article no,' +
    'artikelnummer,art nr,item number,item no,product number,product no,part number,part no,reference,ref,codigo,' +
    'uuid,asin,isbn,barcode,ean,upc,gtin,handle,slug,serial,serial no,serial number,s no,sr no,sl no',
  name:
    'product name,product title,item name,name,title,item title,product,item,display name,post title,variant name,particulars,' +
    'dish,dish name,book title,produktname,artikelname,bezeichnung,nom,nombre,nome,naam,producto,produit,नाम',
  sku: 'sku,sku id,sku code,product sku,item sku,seller sku,seller sku id,variant sku',
  price:
    `${SELLING_PRICES},price,product price,item price,variant price,sales price,standard price,unit price,rate,unit rate,` +
    `preis,verkaufspreis,prix,precio,prezzo,preço,prijs,harga,fiyat,cena,कीमत,मूल्य,दाम,${LIST_PRICES}`,
  salePrice:
    'sale price,special price,offer price,discounted price,discount price,promo price,deal price,' +
    'price after discount,angebotspreis',
  discount: 'discount,discount percent,discount percentage,discount amount,discount value,disc percent',
  saleStartsAt: saleDateNames('starts at,starts,start,from,valid from'),
  saleEndsAt: saleDateNames(
    'ends at,ends,end,to,until,till,valid to,valid until,valid till,valid upto,upto,validity,expires,expiry',
  ),
  onSale: 'on sale,is on sale',
  salePeriod: 'sale price effective date',
  currency: 'currency,currency code,price currency,currency id,währung,devise,moneda',
  inStock:
    'in stock,is in stock,availability,stock status,availability status,available,is available,available for sale',
  outOfStock: 'out of stock,is out of stock,sold out,is sold out',
  stockQuantity:
    'stock quantity,stock,stock qty,stock level,stock count,current stock,inventory,inventory quantity,' +
    'inventory count,quantity in stock,qty in stock,units in stock,count in stock,available quantity,available qty,' +
    'quantity available,available stock,on hand,stock on hand,quantity on hand,' +
    'current stock quantity,closing stock,quantity,qty,quantity to sell on facebook,bestand,lagerbestand',
  imageUrl:
    'image url,image link,image,image src,main image,product image,product image url,featured image,images,' +
    'image urls,image 1,image url 1,photo,photo url,picture,picture url,img,img url,thumbnail,bild,imagen',
  published:
    'published,is published,active,is active,enabled,is enabled,visible,is visible,product visible,visibility,' +
    'status,product status,post status,listing status',
  deleted: 'deleted,is deleted,deleted at',
  description:
    'description,descriptions,product description,item description,long description,body html,post content,description html,' +
    'desc,details,short description,summary,about,content,beschreibung,descripción,विवरण',
  category:
    'category,categories,category name,product category,main category,category path,product type,department,' +
    'collection,google product category,fb product category,type,kategorie,catégorie,categoría,श्रेणी',
  subcategory: 'subcategory,subcategory name',
  unit: 'unit,pack size,unit size,pack,net quantity,net weight,packing,uom,unit pricing measure,einheit',
  taxRatePercent: 'tax rate percent,tax rate,tax percent,gst rate,gst percent,vat rate',
  groupBy: 'item group id,parent id,parent sku,variant group,variant of',
  variants: 'variants,variations',
  brand: 'brand,brand name,vendor,manufacturer,marke,marque,marca',
  tags: 'tags,keywords',
  barcode: 'gtin,barcode,ean,upc,isbn',
  url: 'link,url,product url,product link,permalink',
  Color: 'color,colour',
  Size: 'size',
  Material: 'material',
  Pattern: 'pattern',
  Flavour: 'flavour,flavor',
  Variant: 'variant,option',
};

export type Field = keyof typeof EVERYDAY_NAMES;

export const FIELDS = Object.keys(EVERYDAY_NAMES) as Field[];

const KEYS = new Map(FIELDS.map((field) => [field, EVERYDAY_NAMES[field].split(',').map(nameKey)]));

export function usualColumnKeys(field: Field): string[] {
  return KEYS.get(field) ?? [];
}

export const SELLING_PRICE_KEYS = new Set(SELLING_PRICES.split(',').map(nameKey));
export const LIST_PRICE_KEYS = new Set(LIST_PRICES.split(',').map(nameKey));

const MINOR_UNIT = /^(?:cents?|paise|paisa|pence|fils|minor)$/;
const CURRENCY_WORD = /^(?:\p{Sc}|rs|rupees|euros?|dollars|kd)$/u;
const HARMLESS =
  /^(?:in|inc|incl|including|with|tax|taxes|gst|vat|per|each|units?|piece|pc|item|pack|kg|required)$/;
/** ISO codes that are also English words. */
const NOT_CURRENCIES = /^(?:all|top|cup|try|pen|mad|gel|mop)$/;

export interface ColumnName {
  key: string;
  /** The key without notes such as "(INR)" or "_cents". */
  priceKey: string;
  currency?: string;
  isMinor: boolean;
}

/** Reads what a header such as "g:price", "Price (₹)" or "priceInCents" says beyond its name. */
export function readColumnName(header: string): ColumnName {
  const name = header.replace(/^g:/i, '').replace(/\(?%\)?/, ' percent');
  const words =
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/\p{Sc}|[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const column: ColumnName = { key: nameKey(name), priceKey: '', isMinor: false };
  for (const [index, word] of words.entries()) {
    if (CURRENCY_WORD.test(word) || (word.length === 3 && !NOT_CURRENCIES.test(word) && isCurrency(word)))
      column.currency = `${column.currency ?? ''}${word.toUpperCase()}`;
    else if (MINOR_UNIT.test(word)) column.isMinor = true;
    else if (index === 0 || !HARMLESS.test(word)) column.priceKey += nameKey(word);
  }
  return column;
}
