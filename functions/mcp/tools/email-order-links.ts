import * as z from 'zod';
import { ORDER_LINKS_ANSWER, requestOrderLinks } from '../../checkout/order-links';
import { defineTool } from '../tool';

export const emailOrderLinks = defineTool({
  name: 'emailOrderLinks',
  title: 'Email the links to my orders',
  description:
    'Use this only from the widget, for a buyer with no order number. It emails them the links to their own orders, and answers alike whether or not there are any.',
  input: z.strictObject({ email: z.string() }),
  output: z.object({ requested: z.literal(true), message: z.string() }),
  annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
  invoking: 'Asking for the links…',
  invoked: 'Asked for the links',
  widgetOnly: true,
  whileSuspended: true,

  async run(context, { email }) {
    await requestOrderLinks(context, email);
    return { data: { requested: true as const, message: ORDER_LINKS_ANSWER }, text: ORDER_LINKS_ANSWER };
  },
});
