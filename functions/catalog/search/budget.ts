import { decimalToMinor, formatMoney, minorDigits } from '../../platform/money';
import { withLatinDigits } from './text';

/** Price limits that the shopper typed among the words, in minor units. */
export interface Budget {
  minPrice?: number;
  maxPrice?: number;
  /** The query without them. */
  searchQuery: string;
}

const CURRENCY = String.raw`(?:\p{Sc}|(?:rs|inr|rupees?|रुपये|रुपए|रु)(?![\p{L}\p{M}])\.?|/-)`;
const NUMBER = String.raw`\d+(?:,\d{2,3})*(?:\.\d+)?(?: ?(?:k|thousand|lakhs?|lacs?)\b)?`;
const amount = (name: string): string => `(?:${CURRENCY} ?)?(?<${name}>${NUMBER})(?: ?${CURRENCY})?`;

const PHRASES = [
  `(?:between|from) ${amount('min')} ?(?:and|to|-|–) ?${amount('max')}`,
  // With no "between", only a currency tells "₹500 to 900" from a range of sizes.
  `(?=${CURRENCY}|${NUMBER} ?(?:to|-|–) ?${NUMBER} ?${CURRENCY})${amount('min')} ?(?:to|-|–) ?${amount('max')}`,
  `(?:under|below|within|up ?to|(?:less|cheaper|not? more) than|not (?:above|over)|at most|budget(?: of| is)?|<=?) ?${amount('max')}`,
  `${amount('max')} (?:or less|(?:or|and) (?:under|below)|se kam|ke (?:andar|niche|neeche)|tak|से कम|के (?:अंदर|नीचे)|तक)`,
  `(?:above|over|more than|at least|>=?) ?${amount('min')}`,
  `${amount('min')} (?:or more|(?:or|and) above|se (?:upar|zyada|jyada)|से (?:ऊपर|ज्यादा|अधिक))`,
].map((phrase) => String.raw`(?<=^|[\s,(])${phrase}(?=$|[\s)?!]|[,.](?!\d))`);

const UNIT_FOLLOWS =
  /^ ?(?:[mk]?g|gms?|grams?|kgs|kilos?|ml|l|ltrs?|lit(?:re|er)s?|[cmk]?m|met(?:re|er)s?|inch(?:es)?|ft|feet|sq|lbs?|oz|[gmt]b|mah|w|watts?|v|volts?|hz|rpm|dpi|gsm|tc|lumens?|k?cal|calories|degrees?|people|persons?|players?|pcs|pieces?|pages?|years?|yrs?|months?|days?|hours?|min(?:ute)?s?)\b/i;
const PERSON_PRECEDES =
  /\b(?:kids?|child(?:ren)?|boys?|girls?|bab(?:y|ies)|toddlers?|adults?|(?:wo)?men|aged?s?) $/i;
const SIZE_PRECEDES = /\b(?:sizes?|spf|waist) $/i;
const OLDEST_AGE = 99;

let patterns: RegExp[] | undefined;

/** "Jackets under 1,500" has a budget. "Bottles under 500 ml" and "toys for kids under 5" have none. */
export function budgetIn(query: string, currency: string): Budget | undefined {
  let rest = withLatinDigits(query).replace(/\s+/g, ' ');
  // Most queries have no number, and so do not pay for compiling the patterns.
  if (!/\d/.test(rest)) return undefined;
  patterns ??= PHRASES.map((phrase) => new RegExp(phrase, 'giu'));

  const limits: Omit<Budget, 'searchQuery'> = {};
  for (const pattern of patterns) {
    const found = [...rest.matchAll(pattern)].find((match) => isPrice(match, currency));
    if (!found) continue;
    const [min, max] = [found.groups?.min, found.groups?.max].map((text) => minorUnitsOf(text, currency));
    if (min === undefined && max === undefined) continue;
    if (min !== undefined) limits.minPrice = Math.min(min, max ?? min);
    if (max !== undefined) limits.maxPrice = Math.max(max, min ?? max);
    rest = rest.slice(0, found.index) + rest.slice(found.index + found[0].length);
  }
  if (Object.keys(limits).length === 0) return undefined;
  return { ...limits, searchQuery: rest.replace(/\s+/g, ' ').replace(/^[ ,]+|[ ,.?!]+$/g, '') };
}

function isPrice({ 0: phrase, index, input, groups }: RegExpExecArray, currency: string): boolean {
  const sign = /\p{Sc}/u.exec(phrase)?.[0];
  if (sign) return formatMoney(0, currency).includes(sign);
  if (/(?<![a-z])(?:rs|inr|rupees?)(?![a-z])|रु|\/-/i.test(phrase)) return currency.toLowerCase() === 'inr';
  const [before, after] = [input.slice(0, index), input.slice(index + phrase.length)];
  const isAge = PERSON_PRECEDES.test(before) && Number(groups?.max ?? groups?.min) <= OLDEST_AGE;
  return !isAge && !SIZE_PRECEDES.test(before) && !UNIT_FOLLOWS.test(after);
}

function minorUnitsOf(text: string | undefined, currency: string): number | undefined {
  const [, number = '', scale = ''] = /^([\d.]+) ?(.*)$/.exec(text?.replaceAll(',', '') ?? '') ?? [];
  const zeros = scale === '' ? 0 : /^l/i.test(scale) ? 5 : 3;
  return decimalToMinor(number, minorDigits(currency) + zeros);
}
