import * as z from 'zod';
import { sendsBuyerEmails } from '../../merchants/config/notifications';
import { storeInfo, storeInfoSchema } from '../store-info';
import { defineTool, READS_THE_SHOP } from '../tool';

const MAX_CATEGORIES = 20;

export const getStoreInfo = defineTool({
  name: 'getStoreInfo',
  title: 'About the shop',
  description:
    'Use this for questions about what the shop sells, delivery, payment methods, order limits, returns, or how to reach the seller.',
  input: z.strictObject({}),
  output: storeInfoSchema.extend({
    name: z.string(),
    logoUrl: z.string().optional(),
    support: z.object({
      email: z.string().optional(),
      phone: z.string().optional(),
      url: z.string().optional(),
    }),
    privacyPolicyUrl: z.string(),
    categories: z.array(z.string()).describe('The largest first.'),
    freshness: z.string(),
  }),
  annotations: READS_THE_SHOP,
  invoking: 'Looking up the shop…',
  invoked: 'Looked up the shop',
  textOnly: true,

  async run({ merchant, catalogReader }) {
    const { name, logoUrl, support, privacyPolicyUrl, catalog } = merchant;
    const summary = await catalogReader.summary(merchant.merchantKey);
    const categories = (summary?.categories ?? []).slice(0, MAX_CATEGORIES).map((category) => category.name);
    const data = {
      name,
      logoUrl,
      support,
      privacyPolicyUrl,
      categories,
      freshness: catalog.freshness,
      ...storeInfo(merchant),
    };
    const postalPrefixes = Object.fromEntries(
      merchant.fulfillment.options.map((option) => [option.id, option.postalPrefixes]),
    );
    return {
      data,
      text: `About the shop, with amounts in minor units: ${JSON.stringify(data)}`,
      meta: {
        postalPrefixes,
        takesGstin: merchant.gst !== undefined,
        sendsEmails: sendsBuyerEmails(merchant),
      },
    };
  },
});
