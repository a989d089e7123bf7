import * as z from 'zod';
import { freeText } from '../platform/free-text';
import { gstinSchema } from '../platform/gstin';
import { findState, type IndianState, statesOfPin } from '../platform/indian-states';
import { compactPostalCode } from '../platform/postal-code';

/** Control, zero-width and filler characters, and marks with nothing to sit on. */
const INVISIBLE = /^[\s\p{C}\p{M}\p{Default_Ignorable_Code_Point}\u2800]+$/u;

/** Text for a parcel's label or an invoice. */
const labelText = (maxLength: number): z.ZodString =>
  freeText(maxLength).refine((text) => !INVISIBLE.test(text), 'must have a visible character');

const addressSchema = z.strictObject({
  line1: labelText(200).min(1),
  line2: labelText(200).optional(),
  city: labelText(80).min(1),
  state: labelText(80).min(1),
  postalCode: labelText(16).min(1),
  country: labelText(60).min(2).describe('An ISO 3166 code such as IN, or the English name.'),
});

export const buyerDetailsSchema = z.strictObject({
  firstName: labelText(80).min(1),
  lastName: labelText(80).optional(),
  email: z
    .string()
    .trim()
    .max(254)
    .check(z.email({ pattern: z.regexes.html5Email, error: 'must be an email address' }))
    .regex(/\.[^.@]{2,}$/, 'must be an email address')
    .refine((email) => !/^\.|\.[.@]/.test(email), 'must be an email address, with no stray dot'),
  phone: z
    .string()
    .trim()
    .regex(/^[\d +()-]{6,20}$/, 'must be 6 to 20 digits, spaces or + - ( )')
    .refine((phone) => /(\d.*){6}/.test(phone), 'must have at least 6 digits'),
  address: addressSchema.optional(),
  gstin: gstinSchema.optional().describe('For a business that wants it on the tax invoice.'),
  businessName: labelText(200).min(1).optional(),
});

export type BuyerDetails = z.output<typeof buyerDetailsSchema>;
export type Address = z.output<typeof addressSchema>;

export const fullName = ({ firstName, lastName }: Pick<BuyerDetails, 'firstName' | 'lastName'>): string =>
  [firstName, lastName].filter(Boolean).join(' ');

let regionNames: Intl.DisplayNames | undefined;

export function isInCountry(address: Address, countryCode: string): boolean {
  const typed = address.country.toUpperCase();
  if (typed === countryCode) return true;
  regionNames ??= new Intl.DisplayNames('en', { type: 'region' });
  return typed === regionNames.of(countryCode)?.toUpperCase();
}

/** Undefined outside India. 1.0.0 took any text as the state, so the PIN code decides if that names none. */
export function stateOf(address: Address): IndianState | undefined {
  if (!isInCountry(address, 'IN')) return undefined;
  return findState(address.state) ?? statesOfPin(compactPostalCode(address.postalCode))[0];
}
