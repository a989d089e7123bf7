import { checkDetails } from '../../buyers/check-details';
import { type BuyerDetails, buyerDetailsSchema } from '../../buyers/details';
import {
  addressFields,
  BUSINESS_FIELDS,
  CONTACT_FIELDS,
  countryField,
  type Draft,
  type Field,
} from '../../buyers/form-fields';
import { countryOf, type FieldErrors, readDraft, stateOfPin } from '../../buyers/form-rules';
import type { Merchant } from '../../merchants/merchant';
import { ShopError } from '../../platform/errors';

const ALL_FIELDS = [...CONTACT_FIELDS, countryField([]), ...addressFields(true), ...BUSINESS_FIELDS];

/** With no script the fields cannot follow the country, so a shop that serves several gets the general ones. */
export function addressFieldsOf({ fulfillment: { countries } }: Merchant): Field[] {
  return countries.length > 1
    ? [countryField(countries), ...addressFields(false)]
    : [...addressFields(countries[0] === 'IN'), countryField(countries)];
}

export const draftOf = ({ address, ...contact }: BuyerDetails): Draft => ({ ...contact, ...address });

export function postedDraft(merchant: Merchant, form: URLSearchParams): Draft {
  const draft: Draft = Object.fromEntries(ALL_FIELDS.map(({ name }) => [name, form.get(name) || undefined]));
  const isInIndia = countryOf(draft, merchant) === 'IN';
  return { ...draft, state: draft.state ?? (isInIndia ? stateOfPin(draft.postalCode ?? '') : undefined) };
}

/** The widget's rules, then those of `submitBuyerDetails`. There are details only if there is no error. */
export async function readDetails(
  merchant: Merchant,
  draft: Draft,
): Promise<{ details?: BuyerDetails; errors: FieldErrors }> {
  const read = readDraft(draft, merchant);
  const parsed = buyerDetailsSchema.safeParse(read.details, { error: () => 'is not valid' });
  const { errors } = read;
  for (const { path, message } of parsed.error?.issues ?? []) {
    const field = ALL_FIELDS.find(({ name }) => name === path.at(-1));
    if (field) errors[field.name] ||= `This ${message}.`;
  }
  if (!parsed.success || Object.values(errors).some(Boolean)) return { errors };
  try {
    return { details: await checkDetails(merchant, parsed.data), errors };
  } catch (error) {
    if (!(error instanceof ShopError && error.facts.field)) throw error;
    return { errors: { [error.facts.field.replace('address.', '')]: error.message } };
  }
}
