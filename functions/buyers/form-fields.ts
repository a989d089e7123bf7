// The details form of the widget and of the hosted checkout.
import { PINS_BY_STATE } from './pins-by-state';

export type FieldName =
  | 'firstName'
  | 'lastName'
  | 'email'
  | 'phone'
  | 'country'
  | 'postalCode'
  | 'line1'
  | 'line2'
  | 'city'
  | 'state'
  | 'gstin'
  | 'businessName';
export type Draft = Partial<Record<FieldName, string>>;

export interface Field {
  name: FieldName;
  label: string;
  autocomplete: string;
  type?: 'tel' | 'email';
  inputMode?: 'numeric';
  optional?: boolean;
  /** Shares its row on the narrowest screens too. */
  half?: boolean;
  /** Makes it a list to pick from, of values and their labels. */
  choices?: [value: string, label?: string][];
}

const field = (name: FieldName, label: string, autocomplete: string, more?: Partial<Field>): Field => ({
  name,
  label,
  autocomplete,
  ...more,
});

export const EMAIL_FIELD = field('email', 'Email', 'email', { type: 'email' });

export const CONTACT_FIELDS = [
  field('firstName', 'First name', 'given-name', { half: true }),
  field('lastName', 'Last name', 'family-name', { half: true, optional: true }),
  field('phone', 'Mobile number', 'tel', { type: 'tel' }),
  EMAIL_FIELD,
];

/** The postal code leads, so that a buyer out of reach learns it before typing the rest. */
export const addressFields = (inIndia: boolean): Field[] => [
  field(
    'postalCode',
    inIndia ? 'PIN code' : 'Postal code',
    'postal-code',
    inIndia ? { inputMode: 'numeric' } : {},
  ),
  field('line1', 'House and street', 'address-line1'),
  field('line2', 'Area or landmark', 'address-line2', { optional: true }),
  field('city', 'Town or city', 'address-level2', { half: true }),
  field('state', 'State', 'address-level1', {
    half: true,
    choices: inIndia
      ? [['', 'Choose'], ...Object.keys(PINS_BY_STATE).map((name): [string] => [name])]
      : undefined,
  }),
];

export const countryField = (codes: string[]): Field =>
  field('country', 'Country', 'country', {
    choices: codes.map((code) => [code, new Intl.DisplayNames('en', { type: 'region' }).of(code)]),
  });

export const BUSINESS_FIELDS = [
  field('gstin', 'GSTIN', 'off', { optional: true }),
  field('businessName', 'Business name', 'organization', { optional: true }),
];
