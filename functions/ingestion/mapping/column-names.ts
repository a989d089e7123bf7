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
  'calculated price,current price,बिक्री मूल्य,विक्रय मूल्य';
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
    'dish,dish name,book title,produktname,artikelname,bezeichnung,nom,nombre,nome,naam,producto,produit,नाम,नाव,उत्पाद,उत्पाद का नाम,वस्तु,वस्तु का नाम,सामान',
  sku: 'sku,sku id,sku code,product sku,item sku,seller sku,seller sku id,variant sku',
  price:
    `${SELLING_PRICES},price,prices,product price,item price,variant price,sales price,standard price,unit price,rate,rates,unit rate,` +
    `preis,verkaufspreis,prix,precio,prezzo,preço,prijs,harga,fiyat,cena,कीमत,किंमत,मूल्य,दाम,${LIST_PRICES}`,
  salePrice:
    'sale price,special price,offer price,discounted price,discount price,promo price,deal price,' +
    'price after discount,angebotspreis',
  discount:
    'discount,discount percent,discount percentage,discount amount,discount value,disc percent,disc,sale discount,percent discount,percent off',
  saleStartsAt: saleDateNames('starts at,starts,start,from,valid from'),
  saleEndsAt: saleDateNames(
    'ends at,ends,end,to,until,till,valid to,valid until,valid till,valid upto,upto,validity,expires,expiry',
  ),
  onSale: 'on sale,is on sale',
  salePeriod: 'sale price effective date',
  currency: 'currency,currency code,price currency,currency id,währung,devise,moneda',
  inStock:
    'in stock,is in stock,availability,stock status,availability status,available,is available,available for sale,उपलब्ध,उपलब्धता',
  outOfStock: 'out of stock,is out of stock,sold out,is sold out',
  stockQuantity:
    'stock quantity,stock,stock qty,stock level,stock count,current stock,inventory,inventory quantity,' +
    'inventory count,quantity in stock,qty in stock,units in stock,count in stock,available quantity,available qty,' +
    'quantity available,available stock,on hand,stock on hand,quantity on hand,' +
    'current stock quantity,system stock count,closing stock,quantity,qty,quantity to sell on facebook,bestand,lagerbestand,soh,qoh,स्टॉक,मात्रा,साठा,शिल्लक',
  tracksStock: 'track inventory,track stock,track quantity,manage stock,inventory tracking',
  backorders:
    'backorders,allow backorders,backorders allowed,continue selling when out of stock,preorder enabled',
  imageUrl:
    'image url,image link,image,image src,main image,product image,product image url,featured image,images,' +
    'image urls,media,image 1,image url 1,photo,photo url,picture,picture url,img,img url,thumbnail,bild,imagen',
  published:
    'published,is published,active,is active,enabled,is enabled,visible,is visible,product visible,visibility,' +
    'status,product status,item status,post status,listing status,state',
  hidden:
    'hidden,is hidden,hide,disabled,is disabled,inactive,is inactive,archived,is archived,draft,is draft,discontinued,is discontinued,not for sale',
  deleted: 'deleted,is deleted,deleted at',
  description:
    'description,descriptions,product description,item description,long description,body html,post content,description html,' +
    'desc,details,short description,summary,about,content,beschreibung,descripción,विवरण',
  category:
    'category,categories,category name,product category,main category,category path,product type,department,' +
    'collection,google product category,fb product category,type,kategorie,catégorie,categoría,श्रेणी',
  subcategory: 'subcategory,subcategory name',
  unit: 'unit,pack size,unit size,pack,net quantity,net weight,packing,uom,unit pricing measure,einheit',
  taxRatePercent:
    'tax rate percent,tax rate,tax percent,gst rate,gst percent,vat rate,intra state tax rate,inter state tax rate,rate of duty,जीएसटी,जीएसटी दर,कर दर',
  /** Half of the rate: the state's half is the same. */
  cgst: 'cgst percent,cgst rate,cgst,central tax rate',
  taxClass: 'tax class,tax class name,tax code,product tax code,tax category,tax name,tax group,tax rules id',
  taxable: 'taxable,is taxable,charge tax,tax status,tax preference,gst applicable,tax applicable',
  taxIncluded:
    'inclusive of tax,inclusive of gst,tax inclusive,is tax inclusive,gst inclusive,tax included,gst included,' +
    'price includes tax,includes tax,sales price tax inclusive,tax type,gst type',
  hsn: 'hsn,hsn code,hsn sac,sac,sac code',
  weightGrams: 'weight grams,shipping weight',
  weightIn: 'weight unit',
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
  optionList: 'variant dict,variant options',
  sizeChoices: 'sizes,available sizes,sizes available,size options',
  colorChoices: 'colors,colours,available colors,available colours,color options,colour options',
  flavourChoices: 'flavours,flavors,available flavours,available flavors',
  // Only a known export has these, by its own table of names.
  discountMode: '',
  discountPercent: '',
  surcharge: '',
  rowType: '',
};

export type Field = keyof typeof EVERYDAY_NAMES;

export const FIELDS = Object.keys(EVERYDAY_NAMES) as Field[];

const KEYS = new Map(
  FIELDS.map((field) => [field, EVERYDAY_NAMES[field].split(',').filter(Boolean).map(nameKey)]),
);

export function usualColumnKeys(field: Field): string[] {
  return KEYS.get(field) ?? [];
}

export const SELLING_PRICE_KEYS = new Set(SELLING_PRICES.split(',').map(nameKey));
export const LIST_PRICE_KEYS = new Set(LIST_PRICES.split(',').map(nameKey));

const STOCK = /\b(?:stocks?|inventory|qty|quantity|on hand|balance)\b/;
const NOT_THE_STOCK =
  /\b(?:min\w*|max\w*|low|re ?order|alert|threshold|level alert|safety|buffer|value|valuation|amount|cost|price|rate|account|location|date|at|updated|status|policy|track\w*|manage\w*|units?|uom|code|id|no|number|name|item|group|category|type|keeping|sold|sales?|orders?|ordered|purchased?|pack\w*|per|case|box|carton|net|step|increments?|reserved|committed|pending|incoming|damaged|wholesale|free|out|when|notes?|photo|image)\b/;

/** For a field that no column has by an everyday name: whether these words of a header can only mean it. */
export const PLAIN_WORDINGS: Partial<Record<Field, (words: string) => boolean>> = {
  name: (words) =>
    /^(?:\S+ ){1,2}(?:names?|title)$|^name of |^(?:items|products|dishes|articles?|goods|menu(?: items?)?)$/.test(
      words,
    ) &&
    !/brand|vendor|supplier|seller|shop|store|company|manufacturer|customer|party|author|user|first|last|category|group|section|collection|tax|unit|option|attribute|variation|file|image|meta|seo|page|account|colou?r|size/.test(
      words,
    ),
  stockQuantity: (words) =>
    (STOCK.test(words) && !NOT_THE_STOCK.test(words)) ||
    /^(?:units|pieces|pcs) (?:available|left|remaining)$|^(?:available units|(?:closing )?bal|remaining|in hand)$/.test(
      words,
    ) ||
    /^(?:(?:no|number) of )?(?:items?|units|pieces|net|free) (?:in )?stock$|^stock (?:in )?units$/.test(
      words,
    ),
  discount: (words) =>
    /^(?:\S+ )?discount(?: percent| amount)?$/.test(words) &&
    !/max|min|purchase|trade|dealer|bulk|wholesale|supplier|cash|member|staff|allow|after|before|has|is /.test(
      words,
    ),
  inStock: (words) =>
    /^(?:(?:is|item|product|stock|currently) )*(?:in stock|avail|availab\w+)(?: (?:now|status|y n|yes no))?$|^inventory status$/.test(
      words,
    ),
  taxRatePercent: (words) =>
    /^(?:(?:item|product|sales?|output|total|applicable|percent|integrated|rate of) )*(?:i?gst|vat|tax|taxes)(?: (?:tax|rates?|slab|percent|percentage|pct|per|in|applicable))*$/.test(
      words,
    ),
  hsn: (words) => /\bhsn\b/.test(words) && !/desc/.test(words),
  weightGrams: (words) =>
    /^(?:(?:item|product|shipping|package|gross|variant) )?(?:weight|wt)(?: value| in)?(?: (?:k?gm?s?|(?:kilo)?grams?|lbs?|oz))?$|^(?:variant )?grams$/.test(
      words,
    ),
};

/** Flags that take a product off sale. A file may have several, so every one is read. */
export const PUBLISHED_WORDING =
  /^(?:(?:is|item|product) )*(?:active|enabled|visible|publish(?:ed)?|listed|live|online|sellable|saleable|for sale|(?:show|display|sell|visible|available|publish(?:ed)?) (?:(?:in|on|to) )?(?:online|app|web|website|site|shop|store|catalog|catalogue|menu|online store))(?: (?:status|flag|y n|yes no|inactive|disabled))?$/;
export const HIDDEN_WORDING =
  /^(?:is )?(?:hide|hidden|exclude) (?:(?:from|in|on) )?(?:online|app|web|website|site|shop|store|catalog|catalogue|menu|online store|item|product)$/;
