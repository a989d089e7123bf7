import * as z from 'zod';
import { gstinSchema } from '../../platform/gstin';
import { minorUnits, ratePercent, text } from './shared-fields';

const rateByPriceSchema = z.strictObject({
  hsnPrefixes: z
    .array(z.string().regex(/^\d{2,8}$/))
    .min(1)
    .max(100),
  upTo: minorUnits.describe("One piece's price, after discount and before tax, in minor units."),
  ratePercent,
  aboveRatePercent: ratePercent,
});

/** The `gst` part of a merchant's file. */
export const gstSchema = z
  .strictObject({
    gstin: gstinSchema,
    legalName: text(200),
    address: text(500).describe('The registered place of business, as invoices show it.'),
    invoicePrefix: z
      .string()
      .regex(
        /^[A-Za-z][A-Za-z\d]{0,2}$/,
        'Use a letter and up to two more letters or digits, since an invoice number has at most 16 characters',
      )
      .toUpperCase()
      .default('CS'),
    defaultHsn: z
      .string()
      .regex(/^\d{4}(\d\d){0,2}$/, 'Use 4, 6 or 8 digits, in quotes')
      .optional()
      .describe('For an item with none.'),
    composition: z
      .boolean()
      .default(false)
      .describe(
        'A composition seller charges no tax, issues bills of supply, and delivers only in its own state.',
      ),
    eInvoicing: z
      .boolean()
      .default(false)
      .describe(
        'True if turnover has ever passed ₹5 crore. A buyer with a GSTIN then gets no invoice from chatshop, which registers no e-invoices.',
      ),
    ratesByPrice: z
      .array(rateByPriceSchema)
      .max(20)
      .default([
        {
          hsnPrefixes: ['61', '62', '6401', '6402', '6403', '6404', '6405'],
          upTo: 250_000,
          ratePercent: 5,
          aboveRatePercent: 18,
        },
      ])
      .describe(
        'Goods whose rate depends on their price: by default, apparel and footwear. An item that states a third rate keeps it.',
      ),
  })
  .describe('Turns on GST and tax invoices.');

export type GstConfig = z.output<typeof gstSchema>;
