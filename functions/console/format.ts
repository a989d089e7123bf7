import type { Merchant } from '../merchants/merchant';
import { InputError } from '../platform/errors';
import { decimalToMinor, formatMoney, minorDigits, minorToDecimal } from '../platform/money';

/** "29 Dec 2026, 4:10 pm", on the shop's clock. */
export function formatTime({ timeZone }: Merchant, time: number | string): string {
  return new Date(time).toLocaleString('en-IN', { timeZone, dateStyle: 'medium', timeStyle: 'short' });
}

/** "29 Dec 2026", from `2026-12-29`. */
export function formatDay(day: string): string {
  return new Date(day).toLocaleDateString('en-IN', { timeZone: 'UTC', dateStyle: 'medium' });
}

/** "29 Dec". */
export const formatShortDay = (day: string): string => formatDay(day).replace(/ \d{4}$/, '');

export const formatCount = (count: number): string => count.toLocaleString('en');

export const currencySign = (currency: string): string => formatMoney(0, currency).replace(/\s*0\s*/, '');

/** Minor units as a person would type them: "49" or "74.95". */
export function amountText(minor: number | undefined, currency: string): string | undefined {
  return minor === undefined ? undefined : minorToDecimal(minor, minorDigits(currency)).replace(/\.0+$/, '');
}

/** Reads "₹1,250.50" into minor units. "12,50" is refused, since it may mean twelve and a half. */
export function parseAmount(text: string | undefined, currency: string, label: string): number | undefined {
  if (text === undefined) return undefined;
  const number = text.replace(/^(\p{Sc}|rs\.?|inr)\s*|\s*\/-$/giu, '');
  const isGrouped = /^\d{1,3}(,\d{2,3})*,\d{3}(\.|$)/.test(number);
  const minor = decimalToMinor(isGrouped ? number.replaceAll(',', '') : number, minorDigits(currency));
  if (minor === undefined)
    throw new InputError(`${label}: write an amount such as ${amountText(124950, currency)}, not “${text}”.`);
  return minor;
}

export function parseCount(text: string | undefined, label: string): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d{1,9}$/.test(text)) throw new InputError(`${label}: write a whole number, not “${text}”.`);
  return Number(text);
}
