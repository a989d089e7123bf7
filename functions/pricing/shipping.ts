import * as z from 'zod';
import { type Address, type BuyerDetails, isInCountry, stateOf } from '../buyers/details';
import { notDelivered } from '../buyers/form-rules';
import type { DeliveryRate, FulfillmentOption } from '../merchants/config/fulfillment';
import type { Merchant } from '../merchants/merchant';
import { sum } from '../platform/collections';
import { ShopError } from '../platform/errors';
import { compactPostalCode } from '../platform/postal-code';
import { deliveryDaysSchema } from './bill';
import type { ChosenItem } from './cart';
import { placeOfSupply, stateCodeOf } from './gst';

export const shippingOfferSchema = z.object({
  id: z.string(),
  label: z.string(),
  fee: z.int(),
  freeAbove: z.int().optional(),
  deliveryDays: deliveryDaysSchema.optional(),
  someAreasOnly: z.boolean(),
  feeMayChange: z.literal(true).optional().describe('It depends on the address or weight, not yet known.'),
});

export type ShippingOffer = z.output<typeof shippingOfferSchema>;

/** -1 if none matches. */
function longestPrefix(prefixes: string[], address: Address | undefined): number {
  const code = compactPostalCode(address?.postalCode ?? '');
  const matching = prefixes.map(compactPostalCode).filter((prefix) => code.startsWith(prefix));
  return Math.max(-1, ...matching.map(({ length }) => length));
}

/** The most specific match: the longest postal prefix, then the state, then a rate for everywhere. */
function rateFor(
  { rates = [], fee }: FulfillmentOption,
  address: Address | undefined,
): DeliveryRate | undefined {
  const state = address && stateOf(address)?.name;
  const matches = rates.flatMap((rate) => {
    const length = rate.postalPrefixes ? longestPrefix(rate.postalPrefixes, address) : 0;
    const isMatch = length >= 0 && (rate.states?.includes(state ?? '') ?? true);
    return isMatch ? { rate, rank: 2 * length + (rate.states ? 1 : 0) } : [];
  });
  return matches.sort((a, b) => b.rank - a.rank)[0]?.rate ?? (fee === undefined ? undefined : { fee });
}

/** What to show until the address is known: the rate for everywhere, or else the dearest. */
function usualRate(option: FulfillmentOption): DeliveryRate {
  return rateFor(option, undefined) ?? option.rates?.toSorted((a, b) => b.fee - a.fee)[0] ?? { fee: 0 };
}

function offerOf(option: FulfillmentOption, fee: number, isFinal: boolean): ShippingOffer {
  const { id, label, freeAbove, deliveryDays, postalPrefixes, rates } = option;
  const someAreasOnly = postalPrefixes !== undefined || !rateFor(option, undefined);
  return {
    id,
    label,
    fee,
    freeAbove,
    deliveryDays,
    someAreasOnly,
    feeMayChange: (rates && !isFinal) || undefined,
  };
}

/** An option with no cart and no address, as for a parcel of one kilogram. */
export function listedOffer(option: FulfillmentOption): ShippingOffer {
  const { fee, perKg = 0 } = usualRate(option);
  return offerOf(option, option.freeAbove === 0 ? 0 : fee + perKg, false);
}

function serves(
  { fulfillment, gst }: Merchant,
  { postalPrefixes }: FulfillmentOption,
  buyer: BuyerDetails,
): boolean {
  const { address } = buyer;
  if (gst?.composition) {
    const places = [buyer, { address }].map((details) => placeOfSupply(gst.gstin, details));
    if (places.some((place) => place !== stateCodeOf(gst.gstin))) return false;
  }
  if (!address) return !fulfillment.addressRequired && !postalPrefixes;
  return (
    fulfillment.countries.some((country) => isInCountry(address, country)) &&
    (!postalPrefixes || longestPrefix(postalPrefixes, address) >= 0)
  );
}

const notServed = (message: string): ShopError =>
  new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'address_not_served' });

interface Parcel {
  items: ChosenItem[];
  subtotal: number;
  buyer: BuyerDetails | undefined;
}

/** The offer, or the item whose missing weight prevents one. Undefined if the option does not reach the buyer. */
function priceOption(
  merchant: Merchant,
  option: FulfillmentOption,
  { items, subtotal, buyer }: Parcel,
): ShippingOffer | ChosenItem | undefined {
  const rate = buyer ? serves(merchant, option, buyer) && rateFor(option, buyer.address) : usualRate(option);
  if (!rate) return undefined;
  if (subtotal >= (option.freeAbove ?? Infinity)) return offerOf(option, 0, true);
  if (!rate.perKg) return offerOf(option, rate.fee, buyer !== undefined);

  // Stores write 0 for a weight that nobody entered.
  const gramsOf = ({ weightGrams }: ChosenItem): number =>
    weightGrams || (merchant.fulfillment.defaultWeightGrams ?? 0);
  const kilograms = Math.ceil(sum(items.map((item) => gramsOf(item) * item.quantity)) / 1000);
  return (
    items.find((item) => gramsOf(item) === 0) ??
    offerOf(option, rate.fee + rate.perKg * kilograms, buyer !== undefined)
  );
}

/** The options open to this buyer, cheapest first, and the one that applies. With no buyer yet, all are open. */
export function chooseShipping(
  merchant: Merchant,
  parcel: Parcel,
  optionId: string | undefined,
): { offers: ShippingOffer[]; chosen: ShippingOffer } {
  const { options } = merchant.fulfillment;
  if (optionId !== undefined && !options.some(({ id }) => id === optionId)) {
    const message = `That delivery option does not exist, so please choose one of: ${options.map(({ id }) => id).join(', ')}.`;
    throw new ShopError('INVALID_INPUT', message, { field: 'fulfillmentOptionId' });
  }
  const priced = options.flatMap((option) => priceOption(merchant, option, parcel) ?? []);
  const offers = priced.filter((each) => 'fee' in each).sort((a, b) => a.fee - b.fee);
  // Until the address is known, a price that only some areas get would be a false promise.
  const usual = offers.find(({ someAreasOnly }) => parcel.buyer || !someAreasOnly) ?? offers[0];
  const chosen = optionId === undefined ? usual : offers.find(({ id }) => id === optionId);
  if (chosen) return { offers, chosen };

  const weightless = priced.find((each) => 'product' in each);
  if (weightless) {
    const message = `Delivery goes by weight and "${weightless.product.name}" has none listed, so please remove it or contact the seller.`;
    throw new ShopError('ORDER_NOT_ALLOWED', message, { reason: 'weight_unknown' });
  }
  throw notServed(
    usual
      ? 'That delivery option does not reach this address, so please choose another.'
      : notDelivered(merchant),
  );
}
