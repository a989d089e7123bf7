import { data as isoCurrencies } from 'currency-codes';
import { InputError } from './errors';

const DIGITS = new Map(isoCurrencies.map(({ code, digits }) => [code, digits]));

export function isCurrency(currency: string): boolean {
  return DIGITS.has(currency.toUpperCase());
}

/** ISO 4217's digits, which differ from Intl's for IDR, HUF and a few others. */
export function minorDigits(currency: string): number {
  const digits = DIGITS.get(currency.toUpperCase());
  if (digits === undefined)
    throw new InputError(`"${currency}" is not an ISO 4217 currency code, such as INR.`);
  return digits;
}

/** Reads plain decimal text ("498.00") exactly. Undefined for other text, or a fraction of a minor unit. */
export function decimalToMinor(text: string, digits: number): number | undefined {
  const [, whole, fraction = ''] = /^(\d+)(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole === undefined || /[1-9]/.test(fraction.slice(digits))) return undefined;
  const minor = Number(whole + fraction.slice(0, digits).padEnd(digits, '0'));
  return Number.isSafeInteger(minor) ? minor : undefined;
}

export function minorToDecimal(minor: number, digits: number): string {
  const text = String(minor).padStart(digits + 1, '0');
  return digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`;
}

const formats = new Map<string, Intl.NumberFormat>();

/** By hand, since starting Intl takes a tenth of a buyer's first search. */
function formatRupees(paise: number): string {
  const decimal = minorToDecimal(paise, 2).replace('.00', '');
  return `₹${decimal.replace(/\d(?=(?:\d\d)*\d{3}(?!\d))/g, '$&,')}`;
}

/** For people: ₹1,23,456 or ₹74.95. */
export function formatMoney(minor: number, currency: string): string {
  const isRupees = currency.toUpperCase() === 'INR';
  if (isRupees && minor >= 0) return formatRupees(minor);
  const digits = minorDigits(currency);
  const format =
    formats.get(currency) ??
    new Intl.NumberFormat(isRupees ? 'en-IN' : 'en', {
      style: 'currency',
      currency,
      minimumFractionDigits: digits,
      trailingZeroDisplay: 'stripIfInteger',
    });
  formats.set(currency, format);
  return format.format(minorToDecimal(minor, digits) as `${number}`);
}
