import { isCurrency } from '../../platform/money';
import { nameKey } from './values';

const MAX_NAME_LENGTH = 200;
const MINOR_UNIT = /^(?:cents?|paise|paisa|pence|fils|minor)$/;
const CURRENCY_WORD = /^(?:\p{Sc}|rs|rupees|euros?|dollars|kd)$/u;
const HARMLESS =
  /^(?:in|inc|incl|including|with|tax|taxes|gst|vat|per|each|units?|piece|pcs?|item|pack|kg|required)$/;
/** ISO codes that are also English words. */
const NOT_CURRENCIES = /^(?:all|top|cup|try|pen|mad|gel|mop)$/;
const WITH_TAX =
  / (?:(?:inc|incl\w*|with|after) (?:of )?(?:all )?(?:tax|taxes|gst|vat)|(?:tax|gst|vat) incl\w*)\b/;
const BEFORE_TAX =
  / (?:(?:exc?|excl\w*|without|before|plus) (?:of )?(?:tax|taxes|gst|vat)|(?:tax|gst|vat) (?:excl\w*|extra))\b/;
export const BRACKETS = /\([^()]*\)|\[[^[\]]*\]/g;

export interface ColumnName {
  key: string;
  /** In lower case, with single spaces. */
  words: string;
  /** The words without notes in brackets, such as "(0/1)". */
  bare: string;
  /** The key without notes such as "(INR)", "incl. GST" or "_cents". */
  priceKey: string;
  currency?: string;
  isMinor: boolean;
  taxIncluded?: boolean;
}

function wordsOf(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/\p{Sc}|[\p{L}\p{M}\p{N}]+/gu)?.join(' ') ?? '';
}

/** Reads what a header such as "g:price", "Price (₹)" or "priceInCents" says beyond its name. */
export function readColumnName(header: string): ColumnName {
  const name = header
    .slice(0, MAX_NAME_LENGTH)
    .replace(/^g:/i, '')
    .replace(/\(?%\)?/, ' percent');
  const words = wordsOf(name.replace('+', ' plus '));
  const column: ColumnName = {
    key: nameKey(name),
    words,
    bare: wordsOf(name.replace(BRACKETS, ' ')),
    priceKey: '',
    isMinor: false,
    taxIncluded: WITH_TAX.test(words) ? true : BEFORE_TAX.test(words) ? false : undefined,
  };
  for (const [index, word] of words.replace(WITH_TAX, '').replace(BEFORE_TAX, '').split(' ').entries()) {
    if (CURRENCY_WORD.test(word) || (word.length === 3 && !NOT_CURRENCIES.test(word) && isCurrency(word)))
      column.currency = `${column.currency ?? ''}${word.toUpperCase()}`;
    else if (MINOR_UNIT.test(word)) column.isMinor = true;
    else if (index === 0 || !HARMLESS.test(word)) column.priceKey += nameKey(word);
  }
  return column;
}
