import type { Order } from '../orders/order';
import { INDIA_OFFSET_MS } from '../platform/clock';

const APRIL = 3;
/** Rule 46(b). */
const MAX_NUMBER_LENGTH = 16;
const SERIAL_DIGITS = 6;
/** Longer than any merchant's prefix, so it is never a real series. */
const SANDBOX_PREFIX = 'TEST';

export type DocumentKind = 'invoice' | 'credit_note';

/** The year in which the financial year began: on 1 April, Indian time. */
function financialYearOf(time: number): number {
  const date = new Date(time + INDIA_OFFSET_MS);
  return date.getUTCFullYear() - (date.getUTCMonth() < APRIL ? 1 : 0);
}

/** `CS/2627` for invoices, `CS/C2627` for credit notes. */
export function seriesOf({ payu, bill }: Order, kind: DocumentKind, issuedAt: number): string {
  const prefix = payu.environment === 'production' ? bill.gst?.invoicePrefix : SANDBOX_PREFIX;
  const year = financialYearOf(issuedAt);
  const years = [year, year + 1].map((each) => String(each).slice(2)).join('');
  return `${prefix}/${kind === 'credit_note' ? 'C' : ''}${years}`;
}

export function documentNumber({ series, serial }: { series: string; serial: number }): string {
  const digits = Math.min(SERIAL_DIGITS, MAX_NUMBER_LENGTH - series.length - 1);
  const number = `${series}/${String(serial).padStart(digits, '0')}`;
  // A serial that outgrows its digits takes the room of the slashes.
  return number.length > MAX_NUMBER_LENGTH ? number.replaceAll('/', '') : number;
}

/** Section 36: 72 months from the due date of the year's annual return, which is the next 31 December. */
export function retainedUntil(issuedAt: number): number {
  return Date.UTC(financialYearOf(issuedAt) + 8, 0) - INDIA_OFFSET_MS;
}

/** `31-Mar-2027`, in Indian time. GSTR-1 writes dates so. */
export function documentDate(time: number): string {
  return new Date(time + INDIA_OFFSET_MS).toUTCString().slice(5, 16).replaceAll(' ', '-');
}
