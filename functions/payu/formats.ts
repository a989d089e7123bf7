import { INDIA_OFFSET_MS } from '../platform/clock';
import { decimalToMinor, minorDigits, minorToDecimal } from '../platform/money';

const MAX_NAME_LENGTH = 100;
const MAX_EMAIL_LENGTH = 50;

export function toPayuAmount(minor: number, currency: string): string {
  return minorToDecimal(minor, minorDigits(currency));
}

/** Undefined unless the text is an exact amount: money is never rounded. */
export function fromPayuAmount(text: string | null | undefined, currency: string): number | undefined {
  // The links API writes large amounts as Java doubles, such as 1.25E7.
  const plain = text?.includes('E') ? String(Number(text)) : text;
  return decimalToMinor(plain?.trim() ?? '', minorDigits(currency));
}

/** `yyyy-MM-dd HH:mm:ss` in Indian time, with no offset. */
export function toPayuTime(time: number): string {
  return new Date(time + INDIA_OFFSET_MS).toISOString().slice(0, 19).replace('T', ' ');
}

export function fromPayuTime(text: string | null | undefined): number | undefined {
  return Date.parse(`${text?.slice(0, 19).replace(' ', 'T')}+05:30`) || undefined;
}

export interface PayuCustomer {
  name: string;
  email: string;
  phone: string;
}

/** PayU wants all three or none. Undefined where one cannot meet its formats; its page then asks the buyer. */
export function toPayuCustomer({ name, email, phone }: PayuCustomer): PayuCustomer | undefined {
  const mobile = /^(?:\+?91|0091|0)?([6-9]\d{9})$/.exec(phone.replace(/[\s()-]/g, ''))?.[1];
  const fits = name.length <= MAX_NAME_LENGTH && email.length <= MAX_EMAIL_LENGTH && !email.includes('+');
  return mobile && fits ? { name, email, phone: mobile } : undefined;
}
