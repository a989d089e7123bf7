import * as z from 'zod';

const path = z.string().trim().min(1).max(200);
const words = z.array(z.string().trim().min(1).max(80)).min(1).max(50);
const namedPaths = z.record(z.string().min(1).max(80), path);

/** What a product and each of its variants can both have. */
const offerPaths = {
  id: path.optional(),
  name: path.optional(),
  sku: path.optional(),
  price: path.optional(),
  salePrice: path.optional(),
  saleStartsAt: path.optional(),
  saleEndsAt: path.optional(),
  currency: path.optional(),
  inStock: path.optional(),
  stockQuantity: path.optional(),
  imageUrl: path.optional(),
  published: path.optional(),
  taxRatePercent: path.optional(),
  hsn: path.optional(),
  weightGrams: path.optional(),
  options: namedPaths.optional().describe('Such as {"Size": "attributes.size"}.'),
};

export const fieldMappingSchema = z
  .strictObject({
    records: path
      .optional()
      .describe(
        'Where the products are in a JSON or XML document, such as data.items. "*" stands for any key.',
      ),
    ...offerPaths,
    description: path.optional(),
    category: path.optional(),
    subcategory: path.optional(),
    unit: path.optional(),
    metadata: namedPaths.optional(),
    taxIncluded: path.optional().describe('A yes or no for whether the price of that record includes tax.'),
    taxClasses: z
      .record(z.string().min(1).max(80), z.number().min(0).max(100))
      .optional()
      .describe('The rate of each tax class or code, such as {"reduced-rate": 5}.'),
    weightUnit: z.enum(['g', 'kg', 'oz', 'lb']).optional().describe('For weights that state no unit.'),
    ignore: z.array(path).max(50).optional().describe('Columns that must not be read.'),
    priceUnit: z.enum(['major', 'minor']).optional().describe('"minor" if 640 means 6.40.'),
    groupBy: path.optional().describe('Records that share this value are variants of one product.'),
    variants: z
      .strictObject({ path, ...offerPaths })
      .optional()
      .describe(
        "A list of variants inside each record. Its paths start at the variant, and with no price field the product's applies.",
      ),
    deleted: z
      .strictObject({ path, values: words.optional() })
      .optional()
      .describe('Marks a deleted product: by one of these values, or else by a yes or a date.'),
    yesValues: words.optional().describe('More words that mean in stock or published.'),
    noValues: words.optional().describe('More words that mean out of stock or unpublished.'),
  })
  .describe('Column names or dotted paths. A field left out is found by its everyday name.');

export type FieldMapping = z.output<typeof fieldMappingSchema>;

/** For every kind of source that holds prices, dates and image paths as text. */
export const mappingSettingsSchema = z.strictObject({
  decimalSeparator: z.enum(['.', ',']).optional().describe('Settles prices such as 1.299.'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('Settles dates such as 01/02/2027.'),
  imageBaseUrl: z
    .url({ protocol: /^https?$/ })
    .max(500)
    .optional()
    .describe('Goes before image paths that are not full URLs.'),
  mapping: fieldMappingSchema.optional(),
});

export type MappingSettings = z.output<typeof mappingSettingsSchema>;

/** Names a setting as both a merchant's file and the command line spell it. */
export function settingName(key: string): string {
  return `"${key}" (--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)})`;
}
