import * as z from 'zod';
import { buyerDetailsSchema } from '../../buyers/details';
import { saveBuyerDetails } from '../../checkout/save-buyer-details';
import { checkoutIdOf } from '../../checkout/store';
import { isoTime } from '../../platform/clock';
import { buyerRefField, checkoutIdField } from '../shared-fields';
import { defineTool } from '../tool';

export const submitBuyerDetails = defineTool({
  name: 'submitBuyerDetails',
  title: 'Save the buyer form',
  description:
    "Use this only from the widget's form, never from the conversation. It stores the buyer's details encrypted. Other details on a filled buyerRef cancel its open link and return a new buyerRef.",
  input: buyerDetailsSchema.extend({
    buyerRef: buyerRefField.optional(),
    checkoutId: checkoutIdField.optional().describe('Keeps the purchase when its buyerRef has expired.'),
  }),
  output: z.object({ buyerRef: z.string(), expiresAt: z.string() }),
  // It can cancel an earlier link at PayU, which cannot be undone.
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  invoking: 'Saving your details…',
  invoked: 'Saved your details',
  widgetOnly: true,

  async run(context, { buyerRef: givenRef, checkoutId, ...details }) {
    const record = await saveBuyerDetails(context, details, { buyerRef: givenRef, checkoutId });
    const { buyerRef, usableUntil } = record;
    return {
      data: { buyerRef, expiresAt: isoTime(usableUntil) },
      text: `The details are saved as ${buyerRef}.`,
      meta: { checkoutId: checkoutIdOf(record) },
    };
  },
});
