import * as z from 'zod';

// Loose on purpose: a ref or number of the wrong form gets the same answer as an unknown one.
export const buyerRefField = z
  .string()
  .min(1)
  .max(100)
  .describe('From requestBuyerDetails, or from the form.');
export const checkoutIdField = z.string().trim().min(1).max(100).describe('From requestBuyerDetails.');
export const checkoutUrlField = z.string().describe('A page where the buyer enters details and pays.');
export const invoiceNumberField = z.string().trim().min(1).max(100).describe('From createPaymentLink.');
export const fulfillmentOptionField = z
  .string()
  .min(1)
  .max(40)
  .describe('Defaults to the cheapest for this buyer.');
export const discountCodeField = z
  .string()
  .min(1)
  .max(100)
  .describe('Only one that the buyer gave. Never guess.');

/** ChatGPT may withhold a result's text from the model, so the next step travels with the data. */
export const nextStepField = z.string().describe('What to do next.');

/** Names the widget's view for a result. It is data, since a host may drop `_meta` and need not name the tool. */
export const viewField = <View extends string>(view: View): z.ZodDefault<z.ZodLiteral<View>> =>
  z.literal(view).default(view as z.core.util.NoUndefined<View>);
