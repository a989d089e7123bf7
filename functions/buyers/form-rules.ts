// How the widget and the hosted checkout read what a buyer typed. The widget bundles this, so it loads no library.
import type { BuyerDetails } from './details';
import type { Draft, FieldName } from './form-fields';
import { PINS_BY_STATE } from './pins-by-state';

interface Seller<Option = { id: string }> {
  name: string;
  fulfillment: { addressRequired: boolean; countries: string[]; options: Option[] };
  /** By delivery option. */
  postalPrefixes?: Record<string, string[] | undefined>;
}

export type FieldErrors = Partial<Record<FieldName, string | false>>;

// The server's limits.
const MAX_LENGTHS = {
  firstName: 80,
  lastName: 80,
  email: 254,
  postalCode: 16,
  line1: 200,
  line2: 200,
  city: 80,
  state: 80,
  businessName: 200,
};

/** Keyboards for Indian scripts and Arabic type their own digits. */
function westernDigits(text: string): string {
  return text.normalize('NFKC').replace(/(?=\p{Nd})[\u0660-\u0def]/gu, (digit) => {
    const code = digit.charCodeAt(0);
    return String((code % 16) - (code >= 0x966 ? 6 : 0));
  });
}

const compact = (code: string): string => westernDigits(code).replace(/[\s-]/g, '').toUpperCase();

export const countryOf = ({ country }: Draft, { fulfillment }: Seller): string =>
  country ?? fulfillment.countries[0] ?? 'IN';

/** Undefined unless exactly one state has this PIN code. */
export function stateOfPin(typed: string): string | undefined {
  const prefix = Number(/^(\d{3})\d{3}$/.exec(compact(typed))?.[1]);
  const fitting = Object.entries(PINS_BY_STATE).filter(([, ranges]) =>
    ranges.some(([first = 0, last = first]) => first <= prefix && prefix <= last),
  );
  return fitting.length === 1 ? fitting[0]?.[0] : undefined;
}

/** Undefined if it cannot be a phone number. In India, one from elsewhere needs its country code. */
function readPhone(typed: string, country: string): string | undefined {
  const digits = westernDigits(typed);
  const phone = digits.replace(/[\s().\p{Pd}\p{Cf}]/gu, '');
  // Its grouping is what tells the server that a number such as +98765 43210 lacks its 91.
  if (country !== 'IN' || /^\+(?!91)/.test(phone))
    return /^\+?\d{6,15}$/.test(phone) ? digits.replace(/[^\d+]+/g, ' ').trim() : undefined;
  const mobile = /^(?:\+91|0{0,2}91)?0?([6-9]\d{9})$/.exec(phone)?.[1];
  return mobile && `+91${mobile}`;
}

/** The delivery options for a postal code. Undefined if the host dropped the list of areas. */
export function optionsServing<Option extends { id: string }>(
  info: Seller<Option>,
  code: string,
): Option[] | undefined {
  const { postalPrefixes, fulfillment } = info;
  return (
    postalPrefixes &&
    fulfillment.options.filter(
      ({ id }) => postalPrefixes[id]?.some((prefix) => compact(code).startsWith(compact(prefix))) ?? true,
    )
  );
}

export const notDelivered = ({ name }: Pick<Seller, 'name'>): string =>
  `${name} does not deliver there, so please enter another address in the form.`;

function postalCodeError(code: string, country: string, info: Seller): string | false {
  if (country === 'IN' && !/^[1-9]\d{5}$/.test(compact(code))) return 'Enter a 6-digit PIN code.';
  if (!code) return 'Enter your postal code.';
  return optionsServing(info, code)?.length === 0 && notDelivered(info);
}

/** The draft as `submitBuyerDetails` takes it, which is fit to send only if no error is set. */
export function readDraft(draft: Draft, info: Seller): { details: BuyerDetails; errors: FieldErrors } {
  const text = (name: FieldName): string => draft[name]?.trim() ?? '';
  const needed = (name: FieldName, what: string): string | false => !text(name) && `Enter your ${what}.`;
  const country = countryOf(draft, info);
  const phone = readPhone(text('phone'), country);
  const isEmail = /^[\w.!#$%&'*+/=?^`{|}~-]+@([a-z\d-]+\.)+[a-z\d-]{2,}$/i.test(text('email'));
  const { addressRequired } = info.fulfillment;
  const address = {
    line1: text('line1'),
    line2: text('line2') || undefined,
    city: text('city'),
    state: text('state'),
    postalCode: country === 'IN' ? compact(text('postalCode')) : text('postalCode'),
    country,
  };
  const tooLong = Object.entries(MAX_LENGTHS)
    .filter(([name, most]) => text(name as FieldName).length > most)
    .map(([name, most]) => [name, `Use at most ${most} characters.`] as const);
  return {
    details: {
      firstName: text('firstName'),
      lastName: text('lastName') || undefined,
      email: text('email'),
      phone: phone ?? '',
      address: addressRequired ? address : undefined,
      gstin: text('gstin') || undefined,
      businessName: text('businessName') || undefined,
    },
    errors: {
      firstName: needed('firstName', 'first name'),
      phone: !phone && (country === 'IN' ? 'Enter a 10-digit mobile number.' : 'Enter your phone number.'),
      email: !isEmail && 'Enter an email address, like name@example.com.',
      ...(addressRequired && {
        postalCode: postalCodeError(address.postalCode, country, info),
        line1: needed('line1', 'house and street'),
        city: needed('city', 'town or city'),
        state: needed('state', 'state'),
      }),
      ...Object.fromEntries(tooLong),
    },
  };
}
