import * as z from 'zod';
import type { Merchant } from '../merchants/merchant';
import { listedOffer, shippingOfferSchema } from '../pricing/shipping';

const orderLimits = { minimumOrder: z.int().optional(), maximumOrder: z.int().optional() };

/** Each part is also a `merchant://` resource. */
export const storeInfoSchema = z.object({
  capabilities: z.object({
    paymentMethods: z.array(z.literal('PAYMENT_LINK')),
    cashOnDelivery: z.boolean(),
    currency: z.string(),
    ...orderLimits,
  }),
  fulfillment: z.object({
    addressRequired: z.boolean(),
    countries: z.array(z.string()),
    options: z.array(shippingOfferSchema),
  }),
  orderRules: z.object({
    ...orderLimits,
    pricesIncludeTax: z.boolean(),
    substitutionPolicy: z.string().optional(),
    cancellationPolicy: z.string().optional(),
    refundPolicy: z.string().optional(),
  }),
});

export type StoreInfo = z.output<typeof storeInfoSchema>;

export function storeInfo({ currency, orderRules, fulfillment, tax }: Merchant): StoreInfo {
  const { minimumOrder, maximumOrder } = orderRules;
  return {
    capabilities: {
      paymentMethods: ['PAYMENT_LINK'],
      cashOnDelivery: false,
      currency: currency.toUpperCase(),
      minimumOrder,
      maximumOrder,
    },
    fulfillment: { ...fulfillment, options: fulfillment.options.map(listedOffer) },
    orderRules: { ...orderRules, pricesIncludeTax: tax.pricesIncludeTax },
  };
}
