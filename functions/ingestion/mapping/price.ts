import { settingName } from '../../merchants/config/mapping';
import { isCurrency, decimalToMinor } from '../../platform/money';
import { currencyStyle, isSignOf, signKey, type CurrencyStyle } from './currency-signs';
import { quoted, type PriceValue, type Problem, type ReadRules } from './draft';

type Separator = '.' | ',';

const MAX_PRICE_LENGTH = 60;
const PLAIN = /^\d+(?:\.\d\d?)?$/;
const PARTS = /^(\D*?)((?:(?<![\p{L}\p{M}])[.,])?\d(?:[\d.,'’\s]*\d)?)(\D*)$/u;
/** Indian bills end in "/-" and German ones in ",-". */
const FILLER = /\/(?:[-=–]|$)|^[.,][-–]+|^'|\b(?:only|each|mrp)\b/gi;
const TWO_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** In threes, or in lakhs and crores. */
const GROUPED = /^[1-9]\d{0,2}(?:(\D)\d{3}(?:\1\d{3})*|(\D)(?:\d\d\2)+\d{3})$/;
/** The zeros of Arabic, Persian, Devanagari and Bengali, and the full-width one. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xff10];

function withLatinDigits(text: string): string {
  return text
    .replace(/[٠-٩۰-۹०-९০-৯０-９]/g, (digit) => {
      const code = digit.charCodeAt(0);
      return String(code - (ZEROS.findLast((zero) => zero <= code) ?? 0));
    })
    .replace(/[٫．]/g, '.')
    .replaceAll('，', ',')
    .replaceAll('٬', ' ');
}

function split(text: string): { number: string; affixes: string[] } | undefined {
  if (text.length > MAX_PRICE_LENGTH) return undefined;
  const [, before = '', number, after = ''] = PARTS.exec(withLatinDigits(text)) ?? [];
  if (number === undefined) return undefined;
  return { number, affixes: [before, after].map((affix) => affix.replace(FILLER, '').trim()) };
}

/** Plain decimal text, if the number is well formed with this decimal separator. */
function readWith(number: string, separator: Separator): string | undefined {
  const [whole = '', fraction, extra] = number.split(separator);
  if (extra !== undefined || (fraction !== undefined && !/^\d+$/.test(fraction))) return undefined;
  if (!/^\d*$/.test(whole) && !GROUPED.test(whole)) return undefined;
  return (whole.replace(/\D/g, '') || '0') + (fraction === undefined ? '' : `.${fraction}`);
}

/** The decimal separator that this price proves, "either" if it can be read two ways, or else undefined. */
export function separatorShown(text: string): Separator | 'either' | undefined {
  if (PLAIN.test(text)) return text.includes('.') ? '.' : undefined;
  const number = split(text)?.number;
  if (number === undefined) return undefined;
  if (TWO_WAYS.test(number)) return 'either';
  const [point, comma] = [readWith(number, '.'), readWith(number, ',')];
  if ((point === undefined) === (comma === undefined)) return undefined;
  return point === undefined ? ',' : '.';
}

/** For a number such as 1,299 or 2.750, when nothing else in the file helps. */
function separatorByCurrency(number: string, { digits, commaGroups }: CurrencyStyle): Separator | undefined {
  if (number.includes(',')) return commaGroups ? '.' : undefined;
  if (digits >= 3) return '.';
  return digits === 0 && !number.endsWith('000') ? ',' : undefined;
}

function toDecimal(number: string, rules: ReadRules, style: CurrencyStyle): string | Problem {
  const setting = settingName('decimalSeparator');
  if (rules.decimalSeparator) {
    const problem = `is not a number with "${rules.decimalSeparator}" as the ${setting}`;
    return readWith(number, rules.decimalSeparator) ?? { problem };
  }
  if (!TWO_WAYS.test(number))
    return readWith(number, '.') ?? readWith(number, ',') ?? { problem: 'is not a number' };
  const shown = rules.evidence?.decimalSeparator ?? separatorByCurrency(number, style);
  // One mistyped "12,99" must not turn "1,500" into 1.50.
  const hasSpareDecimals = shown !== undefined && number.includes(shown) && style.digits < 3;
  const decimal = shown && shown !== 'mixed' && !hasSpareDecimals ? readWith(number, shown) : undefined;
  return decimal ?? { problem: `is ambiguous: set ${setting} to "." or ","` };
}

function textToDecimal(text: string, rules: ReadRules, style: CurrencyStyle): string | Problem {
  if (rules.decimalSeparator !== ',' && PLAIN.test(text)) return text;
  const parts = split(text);
  if (!parts) return { problem: 'is not a number' };
  const stray = parts.affixes.find((affix) => !isSignOf(style, affix));
  if (stray === undefined) return toDecimal(parts.number, rules, style);
  if (/^[-−(]|[-−]$/.test(stray)) return { problem: 'is negative' };
  const isMoney = /\p{Sc}/u.test(stray) || isCurrency(signKey(stray));
  return { problem: `is not ${isMoney ? `in the shop's currency,` : 'a plain amount of'} ${style.code}` };
}

/** Minor units, exactly. The problem completes a sentence about the value: `"1.299" is ambiguous…`. */
export function readPrice(
  value: PriceValue,
  rules: ReadRules,
  unit: 'major' | 'minor' = 'major',
): number | Problem {
  const style = currencyStyle(rules.currency);
  const digits = unit === 'minor' ? 0 : style.digits;
  if (typeof value === 'number' && value < 0) return { problem: `${quoted(value)} is negative` };
  // A spreadsheet keeps 15 digits; the rest, as in 19.989999999999998, is binary noise.
  const decimal =
    typeof value === 'number'
      ? String(Number.isInteger(value) ? value : Number(value.toPrecision(15)))
      : textToDecimal(value.trim(), rules, style);
  if (typeof decimal !== 'string') return { problem: `${quoted(value)} ${decimal.problem}` };
  const minor = decimalToMinor(decimal, digits);
  if (minor !== undefined) return minor;
  if (!/^\d{1,12}\.\d+$/.test(decimal)) return { problem: `${quoted(value)} is not a usable amount` };
  const most = unit === 'minor' ? 'a price in minor units' : style.code;
  return { problem: `${quoted(value)} has more decimals than ${most} allows` };
}
