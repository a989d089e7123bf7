// The buyer's details as a platform sends them, which may be partial.
import { checkIndianAddress, checkPhone } from '../buyers/check-details';
import { type Address, type BuyerDetails, buyerDetailsSchema, isInCountry } from '../buyers/details';
import type { Merchant } from '../merchants/merchant';
import { ShopError } from '../platform/errors';
import { parseInput } from '../platform/parse-input';
import { errorMessage, type Message, orRefusal, refusalMessage } from './errors';
import type { CheckoutRequest, Destination } from './requests';

export const METHOD_PATH = '$.fulfillment.methods[0]';

const ADDRESS_FIELDS = {
  line1: 'street_address',
  line2: 'extended_address',
  city: 'address_locality',
  state: 'address_region',
  postalCode: 'postal_code',
  country: 'address_country',
} as const satisfies Record<keyof Address, keyof Destination>;

const addressSchema = buyerDetailsSchema.shape.address.unwrap();

export interface SentDetails {
  buyer?: CheckoutRequest['buyer'];
  destinations?: Destination[];
  selectedId?: string;
}

/** Undefined if the request holds none. */
export function detailsIn({ buyer, fulfillment }: CheckoutRequest): SentDetails | undefined {
  const method = fulfillment?.methods?.[0];
  const destinations = (method?.destinations ?? []).map((destination, index) => ({
    id: `destination_${index + 1}`,
    type: 'shipping_address',
    ...destination,
  }));
  const selectedId = method?.selected_destination_id ?? destinations[0]?.id;
  return (buyer ?? selectedId) ? { buyer, destinations, selectedId } : undefined;
}

function checkAddress(destination: Destination): Address {
  const fields = Object.entries(ADDRESS_FIELDS).map(([ours, theirs]) => [ours, destination[theirs]] as const);
  // UCP also allows India's three-letter code.
  const country = destination.address_country?.replace(/^IND$/i, 'IN');
  const address = parseInput(addressSchema, { ...Object.fromEntries(fields), country }, 0);
  return isInCountry(address, 'IN') ? checkIndianAddress(address) : address;
}

async function selectedAddress({
  destinations = [],
  selectedId,
}: SentDetails): Promise<Address | Message | undefined> {
  if (selectedId === undefined) return undefined;
  const index = destinations.findIndex(({ id }) => id === selectedId);
  const destination = destinations[index];
  if (!destination) {
    const content = 'No destination has that id. An update replaces them all, so please send them again.';
    return errorMessage('invalid', content, `${METHOD_PATH}.selected_destination_id`);
  }
  const address = await orRefusal(() => checkAddress(destination));
  if (!(address instanceof ShopError)) return address;
  const ours = address.facts.field?.split('.').at(-1) as keyof Address;
  const theirs = ADDRESS_FIELDS[ours];
  const content = address.message.replace(`"${ours}"`, `"${theirs}"`);
  return errorMessage(
    destination[theirs] ? 'invalid' : 'missing',
    content,
    `${METHOD_PATH}.destinations[${index}].${theirs}`,
  );
}

export interface CheckedDetails {
  /** For delivery and tax. Undefined until an address that they depend on is known. */
  recipient?: BuyerDetails;
  /** For a code that each buyer may use once. Undefined without both an email and a phone. */
  contact?: BuyerDetails;
  messages: Message[];
}

/** Applies the form's rules to the parts that were sent. Nothing has to be: the buyer fills in the form on our page. */
export async function checkSentDetails(
  { fulfillment }: Merchant,
  sent: SentDetails = {},
): Promise<CheckedDetails> {
  const { email = '', phone_number: phone = '' } = sent.buyer ?? {};
  const selected = fulfillment.addressRequired ? await selectedAddress(sent) : undefined;
  const address = selected && 'line1' in selected ? selected : undefined;
  const refusals = {
    email:
      email && (await orRefusal(() => parseInput(buyerDetailsSchema.pick({ email: true }), { email }, 0))),
    phone_number: phone && (await orRefusal(() => checkPhone({ phone, address }, fulfillment.countries))),
  };
  const messages = Object.entries(refusals).flatMap(([field, refusal]) =>
    refusal instanceof ShopError ? refusalMessage(refusal, `$.buyer.${field}`) : [],
  );
  const details = { firstName: '', email, phone, address };
  return {
    recipient: address || !fulfillment.addressRequired ? details : undefined,
    contact: email && phone ? details : undefined,
    messages: selected && 'content' in selected ? [...messages, selected] : messages,
  };
}
