import type { Field } from './column-names';
import { nameKey } from './values';

/** An export that everyday names can read, once a few of its columns are pointed out. */
export interface KnownExport {
  name: string;
  /** It has one column of each list. */
  marks: string[];
  /** Its columns for each field, where the everyday names would go wrong. */
  fields?: Partial<Record<Field, string>>;
  /** Columns whose everyday meaning is not theirs here. */
  ignore?: string;
  /** Its price is always the one before the discount. */
  appliesDiscount?: boolean;
  /** Between the values of an option that the buyer chooses from. */
  choiceSeparator?: string;
}

const KNOWN_EXPORTS = [
  {
    name: 'Wix',
    marks: ['handle id,handle', 'field type'],
    fields: {
      id: 'handle id,handle',
      rowType: 'field type',
      surcharge: 'surcharge',
      discountMode: 'discount mode',
      description: 'description,plain description',
      category: 'collection,primary category slug,category slugs',
    },
    appliesDiscount: true,
    choiceSeparator: ';',
  },
  {
    name: 'Squarespace',
    marks: [
      'product id non editable,variant id non editable,product type non editable,hosted image urls',
      'title',
    ],
    fields: { id: 'product id', imageUrl: 'hosted image urls' },
    ignore: 'product type,product url,variant id',
  },
  {
    name: 'Etsy',
    marks: ['title', 'currency code', 'quantity', 'sku,variation 1 values'],
    choiceSeparator: ',',
  },
  {
    name: 'Zoho',
    marks: [
      'item name',
      'intra state tax rate,inter state tax rate,usage unit,purchase account,inventory account',
    ],
    fields: { name: 'item name', unit: 'usage unit,unit' },
    // The vendor is the shop's supplier, and the type is "goods" or "service".
    ignore: 'product type,item type,vendor,reference id',
  },
  {
    name: 'Vyapar',
    marks: ['item name', 'sale price', 'inclusive of tax,base unit,sale discount'],
    fields: { price: 'sale price', discountMode: 'discount type', unit: 'base unit' },
    ignore: 'online store price',
    appliesDiscount: true,
  },
  {
    name: 'PrestaShop',
    marks: ['price tax included,price tax excluded,price tax incl,price tax excl,tax rules id', 'name'],
    fields: {
      sku: 'reference',
      discount: 'discount amount',
      discountPercent: 'discount percent',
      backorders: 'out of stock action,action when out of stock,out of stock',
      published: 'active,status,available for order',
    },
    // The unit price is per kilo or the like, and "On sale" only shows a banner.
    ignore: 'unit price,on sale',
    appliesDiscount: true,
  },
  {
    name: 'Amazon listings report',
    marks: ['seller sku', 'listing id,asin1,product id type'],
    // Several offers may share one product-id.
    fields: { id: 'seller sku' },
  },
  {
    name: 'OpenAI product feed',
    marks: [
      'is eligible search,is eligible checkout,enable search,enable checkout,listing has variations,variant dict,seller name,group id',
      'title',
      'availability',
    ],
    fields: {
      id: 'item id,id,sku',
      groupBy: 'group id,item group id',
      published: 'is eligible search,is eligible checkout,enable search,enable checkout',
    },
  },
] as const satisfies KnownExport[];

export type ExportName = (typeof KNOWN_EXPORTS)[number]['name'];

export function keysOf(names = ''): string[] {
  return names.split(',').filter(Boolean).map(nameKey);
}

const MARKS = KNOWN_EXPORTS.map(({ marks }) => marks.map((names) => keysOf(names)));

export function knownExport(
  hasKey: (key: string) => boolean,
): (KnownExport & { name: ExportName }) | undefined {
  return KNOWN_EXPORTS[MARKS.findIndex((marks) => marks.every((keys) => keys.some(hasKey)))];
}
