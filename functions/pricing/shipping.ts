import * as z from 'zod';
import { type BuyerDetails, compactPostalCode, isInCountry } from '../buyers/details';
import type { FulfillmentOption, Merchant } from '../merchants/merchant';
import { ShopError } from '../platform/errors';
import { deliveryDaysSchema } from './bill';

export const shippingOfferSchema = z.object({
  id: z.string(),
  label: z.string(),
  fee: z.int(),
  freeAbove: z.int().optional(),
  deliveryDays: deliveryDaysSchema.optional(),
  someAreasOnly: z.boolean(),
});

export type ShippingOffer = z.output<typeof shippingOfferSchema>;

export function shippingOffer(option: FulfillmentOption, subtotal: number): ShippingOffer {
  const { id, label, fee, freeAbove, deliveryDays, postalPrefixes } = option;
  const isFree = subtotal >= (freeAbove ?? Infinity);
  return {
    id,
    label,
    fee: isFree ? 0 : fee,
    freeAbove,
    deliveryDays,
    someAreasOnly: postalPrefixes !== undefined,
  };
}

function serves(
  { fulfillment }: Merchant,
  { postalPrefixes }: FulfillmentOption,
  { address }: BuyerDetails,
): boolean {
  if (!address) return !fulfillment.addressRequired && !postalPrefixes;
  const postalCode = compactPostalCode(address.postalCode);
  return (
    fulfillment.countries.some((country) => isInCountry(address, country)) &&
    (postalPrefixes?.some((prefix) => postalCode.startsWith(compactPostalCode(prefix))) ?? true)
  );
}

const notServed = (message: string): ShopError =>
  new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'address_not_served' });

/** The options open to this buyer, cheapest first, and the one that applies. With no buyer yet, all are open. */
export function chooseShipping(
  merchant: Merchant,
  subtotal: number,
  buyer: BuyerDetails | undefined,
  optionId: string | undefined,
): { offers: ShippingOffer[]; chosen: ShippingOffer } {
  const { options } = merchant.fulfillment;
  if (optionId !== undefined && !options.some(({ id }) => id === optionId)) {
    const message = `That delivery option does not exist, so please choose one of: ${options.map(({ id }) => id).join(', ')}.`;
    throw new ShopError('INVALID_INPUT', message, { field: 'fulfillmentOptionId' });
  }
  const offers = options
    .filter((option) => !buyer || serves(merchant, option, buyer))
    .map((option) => shippingOffer(option, subtotal))
    .sort((a, b) => a.fee - b.fee);
  const [cheapest] = offers;
  if (!cheapest)
    throw notServed(
      `${merchant.name} does not deliver to that address, so please enter another in the form.`,
    );

  // Until the address is known, a price that only some areas get would be a false promise.
  const usual = buyer ? cheapest : (offers.find(({ someAreasOnly }) => !someAreasOnly) ?? cheapest);
  const chosen = optionId === undefined ? usual : offers.find(({ id }) => id === optionId);
  if (!chosen) throw notServed('That delivery option does not reach this address, so please choose another.');
  return { offers, chosen };
}
