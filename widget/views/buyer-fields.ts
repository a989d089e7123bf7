import type { FieldName } from '../shop/state';

export interface Field {
  name: FieldName;
  label: string;
  autocomplete: string;
  maxLength: number;
  type?: 'tel' | 'email';
  inputMode?: 'numeric';
  optional?: boolean;
  /** Shares its row on the narrowest screens too. */
  half?: boolean;
  suggestions?: string[];
}

const INDIAN_STATES =
  'Andaman and Nicobar Islands,Andhra Pradesh,Arunachal Pradesh,Assam,Bihar,Chandigarh,Chhattisgarh,Dadra and Nagar Haveli and Daman and Diu,Delhi,Goa,Gujarat,Haryana,Himachal Pradesh,Jammu and Kashmir,Jharkhand,Karnataka,Kerala,Ladakh,Lakshadweep,Madhya Pradesh,Maharashtra,Manipur,Meghalaya,Mizoram,Nagaland,Odisha,Puducherry,Punjab,Rajasthan,Sikkim,Tamil Nadu,Telangana,Tripura,Uttar Pradesh,Uttarakhand,West Bengal';

const field = (name: FieldName, label: string, autocomplete: string, more?: Partial<Field>): Field => ({
  name,
  label,
  autocomplete,
  maxLength: 80,
  ...more,
});

export const CONTACT_FIELDS = [
  field('firstName', 'First name', 'given-name', { half: true }),
  field('lastName', 'Last name', 'family-name', { half: true, optional: true }),
  field('phone', 'Mobile number', 'tel', { type: 'tel' }),
  field('email', 'Email', 'email', { type: 'email', maxLength: 254 }),
];

/** The postal code leads, so that a buyer out of reach learns it before typing the rest. */
export const addressFields = (inIndia: boolean): Field[] => [
  field('postalCode', 'Postal code', 'postal-code', {
    maxLength: 16,
    ...(inIndia && { label: 'PIN code', inputMode: 'numeric' }),
  }),
  field('line1', 'House and street', 'address-line1', { maxLength: 200 }),
  field('line2', 'Area or landmark', 'address-line2', { maxLength: 200, optional: true }),
  field('city', 'Town or city', 'address-level2', { half: true }),
  field('state', 'State', 'address-level1', {
    half: true,
    suggestions: inIndia ? INDIAN_STATES.split(',') : undefined,
  }),
];
