import type { Bill } from '../../functions/pricing/bill';

/** The money that ISO 4217 does not give two digits. Intl's digits differ for IDR, HUF, IQD and others. */
const CURRENCIES_BY_DIGITS = {
  0: 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF',
  3: 'BHD IQD JOD KWD LYD OMR TND',
};

export function minorDigits(currency: string): number {
  const [digits = 2] =
    Object.entries(CURRENCIES_BY_DIGITS).find(([, codes]) => codes.includes(currency)) ?? [];
  return Number(digits);
}

function validLocale(locale = 'en'): string | undefined {
  try {
    return Intl.getCanonicalLocales(locale)[0];
  } catch {
    return 'en';
  }
}

/** Rupees are grouped in lakhs whatever the host's locale: ₹1,23,456. */
export function formatMoney(minor: number, currency: string, locale?: string): string {
  const scale = 10 ** minorDigits(currency);
  const digits = minor % scale === 0 ? 0 : minorDigits(currency);
  return (minor / scale).toLocaleString(currency === 'INR' ? 'en-IN' : validLocale(locale), {
    style: 'currency',
    currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

export function formatTime(iso: string, locale?: string): string {
  return new Date(iso).toLocaleString(validLocale(locale), { dateStyle: 'medium', timeStyle: 'short' });
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function formatDays(days: Bill['fulfillment']['deliveryDays']): string {
  if (!days) return '';
  if (days.max === 0) return 'Same day';
  return days.min === days.max ? plural(days.max, 'day') : `${days.min}–${days.max} days`;
}

export const dotted = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
