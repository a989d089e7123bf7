import { settingName } from '../../merchants/config/mapping';
import { isRecord } from '../../platform/json';
import type { Columns } from './columns';
import { quoted, type ReadRules } from './draft';
import { readColumnName } from './header-notes';
import type { ReadInto } from './row-stock';
import { nameKey, quantityOf, statusOf, textOf, unlessNothing } from './values';

const GST_RATES = [0, 0.25, 1.5, 3, 5, 12, 18, 28, 40];
const HIGHEST_VAT = 27;
const NO_TAX =
  /^(?:gst ?)?(?:exempt(?:ed)?|nil(?:[ -]rated)?|zero[ -]rated?|non[ -]?(?:taxable|gst)|no tax|tax free)/i;
/** WooCommerce's "shipping" taxes the delivery alone. */
const UNTAXED = /^(?:none|shipping|not applicable)$/i;
const TAXED = /^(?:taxable|applicable)/i;
const USUAL_CLASS = /^(?:|0|standard.*|default.*|taxable.*|parent)$/i;
/** "GST@18%", "GST_18", "IGST18 (18%)" or "18% GST". */
const NAMED_RATE =
  /^(?:i?gst|vat|tax)[ @_-]*(\d\d?(?:\.\d+)?) ?%?(?: ?[([][\d.]+ ?%[)\]])?$|^(\d\d?(?:\.\d+)?)[ %_-]*(?:i?gst|vat|tax)$|^(\d\d?(?:\.\d+)?) ?%$/i;
const WEIGHT = /^(\.?\d(?:[\d.,'’\s]{0,20}\d)?)\s?([a-z]*)\.?$/i;
const GRAMS_IN: [RegExp, number][] = [
  [/\b(?:kgs?|kilo\w*)$/i, 1000],
  [/\b(?:gm?s?|grams?)$/i, 1],
  [/\b(?:lbs?|pounds?)$/i, 453.592],
  [/\b(?:oz|ounces?)$/i, 28.3495],
];

export function namedRate(text: string): number | undefined {
  const rate = NAMED_RATE.exec(text)?.slice(1).join('');
  return rate ? Number(rate) : NO_TAX.test(text) ? 0 : undefined;
}

function bareRate(text: string): number | undefined {
  if (!/^\d\d?(?:[.,]\d+)? ?%?$/.test(text)) return undefined;
  const rate = parseFloat(text.replace(',', '.'));
  if (rate >= 1 || text.endsWith('%')) return rate;
  // A spreadsheet stores 18% as 0.18. But 0.25 is a rate either way: India's 0.25%, or Sweden's 25%.
  return rate === 0.25 ? undefined : Math.round(rate * 10_000) / 100;
}

export function taxIncludedIn(value: unknown): boolean | undefined {
  const text = textOf(value);
  const status = /^(?:incl|with )/i.test(text)
    ? 'yes'
    : /^(?:excl|without|extra)/i.test(text)
      ? 'no'
      : statusOf(text);
  return status === 'yes' ? true : status === 'no' ? false : undefined;
}

/** Reads the rate from the first of a rate, CGST, a "taxable" flag and a tax class that states one. */
export function taxReader({ names, places, readers, price }: Columns, rules: ReadRules): ReadInto {
  const { mapping = {}, tax } = rules;
  const rateColumn = (indexes: number[] = [], isMapped = false): { column: string; isRate: boolean } => {
    const column = names[indexes[0] ?? -1] ?? '';
    // A column called just "GST" may hold amounts.
    return { column, isRate: isMapped || /rate|slab|percent|pct|%|दर/i.test(column) };
  };
  const whole = rateColumn(places.taxRatePercent, Boolean(mapping.taxRatePercent));
  const half = rateColumn(places.cgst);
  const isUsual = (rate: number): boolean =>
    rules.currency.toUpperCase() === 'INR'
      ? GST_RATES.includes(rate)
      : rate <= HIGHEST_VAT && Number.isInteger(rate * 2);
  const classes = new Map(
    Object.entries(mapping.taxClasses ?? {}).map(([name, rate]) => [nameKey(name), rate]),
  );
  // "Tax type" may also name the tax.
  const isTaxIncludedAFlag = !/type/i.test(rateColumn(places.taxIncluded).column);
  const notYesOrNo = (text: string, indexes?: number[]): string =>
    `${quoted(text)} under ${quoted(rateColumn(indexes).column)} is not understood. Write yes or no.`;

  return (draft, cells) => {
    const taxIncluded = readers.taxIncluded ? taxIncludedIn(readers.taxIncluded(cells)) : undefined;
    const flag = isTaxIncludedAFlag ? unlessNothing(textOf(readers.taxIncluded?.(cells))) : '';
    if (flag && taxIncluded === undefined) draft.skip ??= notYesOrNo(flag, places.taxIncluded);
    if ((taxIncluded ?? price?.taxIncluded) !== undefined)
      draft.taxIncluded = taxIncluded ?? price?.taxIncluded;
    if (readers.hsn)
      draft.hsn = /^'?(\d{2,8})$/
        .exec(textOf(readers.hsn(cells)).replace(/\.0$|[ .]/g, ''))?.[1]
        ?.replace(/^(?:\d\d)+\d$/, '0$&');

    // A list for sales inside the state leaves IGST blank or 0.
    const hasRate = /[1-9]/.test(textOf(readers.taxRatePercent?.(cells)));
    const isHalf = !readers.taxRatePercent || (!hasRate && /[1-9]/.test(textOf(readers.cgst?.(cells))));
    const text = unlessNothing(textOf((isHalf ? readers.cgst : readers.taxRatePercent)?.(cells)));
    const { column, isRate } = isHalf ? half : whole;
    if (text !== '') {
      const named = (classes.size > 0 ? classes.get(nameKey(text)) : undefined) ?? namedRate(text);
      const stated = named ?? bareRate(text);
      const rate = stated !== undefined && isHalf ? stated * 2 : stated;
      if (rate !== undefined && (isRate || named !== undefined || isUsual(rate))) draft.taxRatePercent = rate;
      else if (rate === undefined && !isRate && statusOf(text) === 'no') draft.taxRatePercent = 0;
      else if (isRate || !(statusOf(text) === 'yes' || taxIncludedIn(text) || USUAL_CLASS.test(text)))
        draft.skip ??= `The tax rate ${quoted(text)} under ${quoted(column)} is not clearly a percentage. Write it as 18, or as the text 0.25%, or list that column under "ignore" in the ${settingName('mapping')}.`;
      return;
    }
    const taxable = readers.taxable ? textOf(readers.taxable(cells)) : '';
    const taxClass = readers.taxClass ? textOf(readers.taxClass(cells)) : '';
    if (taxable && (statusOf(taxable) === 'no' || UNTAXED.test(taxable) || NO_TAX.test(taxable)))
      draft.taxRatePercent = 0;
    else if (
      unlessNothing(taxable) &&
      statusOf(taxable) !== 'yes' &&
      !TAXED.test(taxable) &&
      namedRate(taxable) === undefined
    )
      draft.skip ??= notYesOrNo(taxable, places.taxable);
    else if (taxClass) {
      const rate = classes.get(nameKey(taxClass)) ?? (/^none$/i.test(taxClass) ? 0 : namedRate(taxClass));
      if (rate !== undefined) draft.taxRatePercent = rate;
      // A shop that charges no tax by default has no wrong rate to fall back on.
      else if (tax?.defaultRatePercent && !USUAL_CLASS.test(taxClass))
        draft.skip ??= `The rate of its tax class ${quoted(taxClass)} is not known. Give it under "taxClasses" in the ${settingName('mapping')}.`;
    }
  };
}

export function gramsIn(unit: string): number | undefined {
  return unit ? GRAMS_IN.find(([pattern]) => pattern.test(unit))?.[1] : undefined;
}

/** Undefined if there is no weight column. A weight whose unit is stated nowhere is not read. */
export function weightReader(
  { names, places, readers }: Columns,
  { mapping = {} }: ReadRules,
): ReadInto | undefined {
  const read = readers.weightGrams;
  if (!read) return undefined;
  const usualUnit =
    gramsIn(readColumnName(mapping.weightGrams ?? names[places.weightGrams?.[0] ?? -1] ?? '').words) ??
    gramsIn(mapping.weightUnit ?? (mapping.weightGrams ? 'g' : ''));
  return (draft, cells) => {
    const value = read(cells);
    const [, number, ownUnit = ''] = WEIGHT.exec(textOf(value)) ?? [];
    if (!number) return;
    const stated = ownUnit || textOf(isRecord(value) ? value.unit : readers.weightIn?.(cells));
    const grams = stated ? gramsIn(stated) : usualUnit;
    // "1,200" grams has a thousands mark, and "1,200" kilos a decimal one.
    const amount = (grams === 1 && quantityOf(number, draft.price)) || Number(number.replace(',', '.'));
    if (grams && amount > 0) draft.weightGrams = amount * grams;
  };
}
