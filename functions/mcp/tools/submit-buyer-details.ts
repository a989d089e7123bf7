import * as z from 'zod';
import { buyerDetailsSchema } from '../../buyers/details';
import { saveBuyerDetails } from '../../checkout/buyer-ref';
import { isoTime } from '../../platform/clock';
import { buyerRefField } from '../shared-fields';
import { defineTool } from '../tool';

export const submitBuyerDetails = defineTool({
  name: 'submitBuyerDetails',
  title: 'Save the buyer form',
  description:
    "Use this only from the widget's form, never from the conversation. It stores the buyer's details encrypted. Other details on a filled buyerRef cancel its open link and return a new buyerRef.",
  input: buyerDetailsSchema.extend({ buyerRef: buyerRefField.optional() }),
  output: z.object({ buyerRef: z.string(), expiresAt: z.string() }),
  // It can cancel an earlier link at PayU, which cannot be undone.
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  invoking: 'Saving your details…',
  invoked: 'Saved your details',
  widgetOnly: true,

  async run(context, { buyerRef: givenRef, ...details }) {
    const { buyerRef, usableUntil } = await saveBuyerDetails(context, details, givenRef);
    return {
      data: { buyerRef, expiresAt: isoTime(usableUntil) },
      text: `The details are saved as ${buyerRef}.`,
    };
  },
});
