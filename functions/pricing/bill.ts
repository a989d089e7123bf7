import * as z from 'zod';

export const deliveryDaysSchema = z.object({ min: z.int(), max: z.int() });

export const GST_TAXES = ['cgst', 'sgst', 'utgst', 'igst'] as const;

const lineGstSchema = z
  .object({ taxableValue: z.int(), cgst: z.int(), sgst: z.int(), utgst: z.int(), igst: z.int() })
  .describe('Adds up to what the line cost, with its share of delivery.');

// A field that 1.0.0 did not store is optional, since its orders keep their bills as they were.
const lineSchema = z.object({
  productId: z.string(),
  variantId: z.string().optional(),
  name: z.string(),
  variantName: z.string().optional(),
  sku: z.string().optional(),
  hsn: z.string().optional(),
  quantity: z.int(),
  unitPrice: z.int(),
  lineTotal: z.int().describe('Before discount.'),
  discount: z.int().optional(),
  tax: z.int(),
  taxRatePercent: z.number(),
  gst: lineGstSchema.optional(),
});

/** The seller as it was at the sale, and the document that it owes. `none` means that it must issue its own. */
const billGstSchema = z.object({
  document: z.enum(['tax_invoice', 'bill_of_supply', 'none']),
  gstin: z.string(),
  legalName: z.string(),
  address: z.string(),
  invoicePrefix: z.string(),
  composition: z.boolean(),
});

/** What is bought and what it costs, in minor units. A quote offers one, and an order keeps it. */
export const billSchema = z.object({
  lines: z.array(lineSchema),
  subtotal: z.int(),
  discount: z.int().optional(),
  discountCode: z.string().optional(),
  shipping: z.int().describe('With any tax on it included.'),
  shippingWaived: z.int().optional().describe('The fee that the code took off.'),
  tax: z.int(),
  taxIncluded: z.boolean().describe('If false, tax is added to reach the total.'),
  total: z.int(),
  currency: z.string(),
  fulfillment: z.object({ id: z.string(), label: z.string(), deliveryDays: deliveryDaysSchema.optional() }),
  gst: billGstSchema.optional(),
});

export type Bill = z.output<typeof billSchema>;
export type BillLine = z.output<typeof lineSchema>;
export type LineGst = z.output<typeof lineGstSchema>;
