import * as z from 'zod';

/** As JSON. A product is one DynamoDB item, which holds 400 KB. */
export const MAX_PRODUCT_BYTES = 350 * 1024;

/** A variant that lacks one of these has its product's. */
const taxAndWeight = {
  taxRatePercent: z.number().optional(),
  hsn: z.string().optional().describe('The HSN or SAC code for GST.'),
  weightGrams: z.int().optional(),
};

const variantSchema = z.object({
  id: z.string(),
  name: z.string(),
  price: z.int(),
  inStock: z.boolean(),
  sku: z.string().optional(),
  stockQuantity: z.int().optional(),
  imageUrl: z.string().optional(),
  options: z.record(z.string(), z.string()).optional().describe('Such as {"Size": "M", "Colour": "Red"}.'),
  ...taxAndWeight,
});

export const productSchema = z.object({
  id: z.string(),
  name: z.string(),
  category: z.string(),
  subcategory: z.string(),
  price: z.int().describe('Minor units; with variants, the lowest.'),
  currency: z.string(),
  imageUrl: z.string(),
  description: z.string(),
  inStock: z.boolean(),
  unit: z.string(),
  variants: z.array(variantSchema).describe('Empty unless there are two or more.'),
  metadata: z.record(z.string(), z.string()),
  sku: z.string().optional(),
  stockQuantity: z.int().optional(),
  variantName: z.string().optional().describe('With no variants, the one size or colour that it comes in.'),
  ...taxAndWeight,
});

/** As sold at one moment. Text that the source lacks is "". */
export type Product = z.output<typeof productSchema>;
export type Variant = z.output<typeof variantSchema>;

export type TaxAndWeight = Pick<Product, keyof typeof taxAndWeight>;

export function taxAndWeightOf(product: TaxAndWeight, variant?: TaxAndWeight): TaxAndWeight {
  return {
    taxRatePercent: variant?.taxRatePercent ?? product.taxRatePercent,
    hsn: variant?.hsn ?? product.hsn,
    weightGrams: variant?.weightGrams ?? product.weightGrams,
  };
}

/** Holds from `startsAt` up to, but not including, `endsAt`. */
export interface Sale {
  price: number;
  startsAt?: number;
  endsAt?: number;
}

export interface CatalogVariant extends Variant {
  sale?: Sale;
}

/**
 * As stored. Prices are the regular ones and sales keep their dates, so a sale starts and ends on time with no
 * sync. `stockQuantity` is present only where it limits an order, and the currency is in lower case.
 */
export interface CatalogProduct extends Product {
  sale?: Sale;
  variants: CatalogVariant[];
}

function priceAt({ price, sale }: { price: number; sale?: Sale }, now: number): number {
  return sale && (sale.startsAt ?? -Infinity) <= now && now < (sale.endsAt ?? Infinity) ? sale.price : price;
}

export function productAt(stored: CatalogProduct, now: number): Product {
  const { sale, ...product } = stored;
  const variants = stored.variants.map(({ sale, ...variant }) => ({
    ...variant,
    price: priceAt({ price: variant.price, sale }, now),
  }));
  const price =
    variants.length > 0 ? Math.min(...variants.map((variant) => variant.price)) : priceAt(stored, now);
  return { ...product, price, variants, currency: product.currency.toUpperCase() };
}
