import type { Merchant } from '../../../merchants/merchant';
import type { OfferDraft } from '../../mapping/draft';
import { textOf } from '../../mapping/values';

const GRAMS_PER_UNIT: [RegExp, number][] = [
  [/^(?:g|grams)$/i, 1],
  [/^(?:kgs?|kilograms)$/i, 1000],
  [/^(?:oz|ounces)$/i, 28.349523125],
  [/^(?:lbs|pounds)$/i, 453.59237],
  [/^tonnes$/i, 1_000_000],
];

/** The keys under which GST plug-ins keep the code, such as `_hsn_code` and `hsn_prod_id`. */
export const isHsnKey = (key: unknown): boolean =>
  /(?:^|[_-])hsn(?:[_-]?(?:code|sac|prod_id))*$/i.test(textOf(key));

/** Undefined if the store gives no weight, or no unit for it. */
export function gramsOf(weight: unknown, unit: unknown): number | undefined {
  const [, grams = 0] = GRAMS_PER_UNIT.find(([names]) => names.test(textOf(unit))) ?? [];
  return Number(textOf(weight)) * grams || undefined;
}

export type TaxOfClass = (classId: unknown) => Pick<OfferDraft, 'taxRatePercent' | 'skip'>;

/** For a store that gives only the number of a product's tax class. `usualClass` has the merchant's default rate. */
export function taxByClass(rates: Record<string, number>, usualClass: string, { tax }: Merchant): TaxOfClass {
  return (classId) => {
    const id = textOf(classId) || usualClass;
    if (Object.hasOwn(rates, id)) return { taxRatePercent: rates[id] };
    // A shop that charges no tax by default has no wrong rate to fall back on.
    if (id === usualClass || tax.defaultRatePercent === 0) return {};
    return {
      skip: `The rate of its tax class ${Number(id)} is not known. Give it under "taxClasses" in the source.`,
    };
  };
}

/** An HSN code is the first four to eight digits of a customs code. */
export function hsnOf(code: unknown): string | undefined {
  return /^(?:\d\d){2,4}/.exec(textOf(code).replace(/[.\s]/g, ''))?.[0];
}
