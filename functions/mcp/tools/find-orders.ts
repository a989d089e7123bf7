import * as z from 'zod';
import { sellerContact } from '../../checkout/buyer-ref';
import { sendsBuyerEmails } from '../../merchants/config/notifications';
import { findOrdersPath, merchantOrigin } from '../../merchants/urls';
import { ShopError } from '../../platform/errors';
import { nextStepField, viewField } from '../shared-fields';
import { defineTool, READS_THE_SHOP } from '../tool';

export const findOrders = defineTool({
  name: 'findOrders',
  title: 'Find my orders',
  description:
    'Use this when the buyer asks about an order and has no order number. It opens a private form that emails them the links to their orders. Never ask for the email.',
  input: z.strictObject({}),
  output: z.object({ view: viewField('find'), nextStep: nextStepField }),
  annotations: READS_THE_SHOP,
  invoking: 'Opening the form…',
  invoked: 'Opened the form',
  whileSuspended: true,

  run(context) {
    const { merchant, publicUrl } = context;
    if (!sendsBuyerEmails(merchant)) {
      const message = `This shop sends no emails, so please contact ${sellerContact(context)} about the order.`;
      throw new ShopError('ORDER_NOT_ALLOWED', message);
    }
    const url = merchantOrigin(merchant, publicUrl) + findOrdersPath(merchant);
    const nextStep = `Ask the buyer to enter their email in the form. If no form shows, give them this link: ${url}`;
    return Promise.resolve({ data: { nextStep }, text: nextStep });
  },
});
