import type { Merchant } from '../merchants/merchant';
import { ShopError } from '../platform/errors';
import { findState, statesOfPin } from '../platform/indian-states';
import { compactPostalCode } from '../platform/postal-code';
import { type Address, type BuyerDetails, isInCountry } from './details';

const invalid = (field: string, message: string): ShopError =>
  new ShopError('INVALID_INPUT', message, { field });

/** The tax depends on the state, so it must be a real one, and one that the PIN code can be in. */
export function checkIndianAddress(address: Address): Address {
  const pin = compactPostalCode(address.postalCode);
  if (!/^[1-9]\d{5}$/.test(pin))
    throw invalid('address.postalCode', 'A PIN code has six digits, so please check it.');
  const possible = statesOfPin(pin);
  if (possible.length === 0)
    throw invalid('address.postalCode', 'India has no such PIN code, so please check it.');
  const state = findState(address.state);
  if (!state)
    throw invalid('address.state', 'That is not a state or union territory of India, so please choose one.');
  if (!possible.includes(state))
    throw invalid('address.state', 'The PIN code is in another state, so please check both.');
  return { ...address, state: state.name };
}

export async function checkPhone(
  { phone, address }: Pick<BuyerDetails, 'phone' | 'address'>,
  countries: string[],
): Promise<void> {
  // Its tables are large, and only this call needs them.
  const { isSupportedCountry, isValidPhoneNumber } = await import('libphonenumber-js/max');
  const own = countries.filter((country) => address && isInCountry(address, country));
  const homes = (own.length > 0 ? own : countries).filter((code) => isSupportedCountry(code));
  // An Indian number with a plus and no 91 can pass for another country's.
  const lacksCountryCode = homes.includes('IN') && /^\+[6-9]\d{4}[ -]\d{5}$/.test(phone);
  if (lacksCountryCode || ![undefined, ...homes].some((home) => isValidPhoneNumber(phone, home)))
    throw invalid(
      'phone',
      'That is not a working phone number, so please check its digits and country code.',
    );
}

/** What the schema cannot check alone. Returns the details as they are stored, with the state's usual name. */
export async function checkDetails({ fulfillment }: Merchant, details: BuyerDetails): Promise<BuyerDetails> {
  const { address, gstin, businessName } = details;
  if (!address && fulfillment.addressRequired)
    throw invalid('address', 'This shop needs a delivery address, so please add one.');
  const checked =
    address && isInCountry(address, 'IN') ? { ...details, address: checkIndianAddress(address) } : details;
  if (gstin && !businessName)
    throw invalid('businessName', 'A GSTIN goes with a business name, so please add it.');
  await checkPhone(details, fulfillment.countries);
  return checked;
}
