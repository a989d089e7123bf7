import * as z from 'zod';

export const deliveryDaysSchema = z.object({ min: z.int(), max: z.int() });

const lineSchema = z.object({
  productId: z.string(),
  variantId: z.string().optional(),
  name: z.string(),
  variantName: z.string().optional(),
  sku: z.string().optional(),
  quantity: z.int(),
  unitPrice: z.int(),
  lineTotal: z.int(),
  tax: z.int(),
  taxRatePercent: z.number(),
});

/** What is bought and what it costs, in minor units. A quote offers one, and an order keeps it. */
export const billSchema = z.object({
  lines: z.array(lineSchema),
  subtotal: z.int(),
  shipping: z.int(),
  tax: z.int(),
  taxIncluded: z.boolean().describe('If true, tax is already part of the subtotal.'),
  total: z.int(),
  currency: z.string(),
  fulfillment: z.object({ id: z.string(), label: z.string(), deliveryDays: deliveryDaysSchema.optional() }),
});

export type Bill = z.output<typeof billSchema>;
export type BillLine = z.output<typeof lineSchema>;
