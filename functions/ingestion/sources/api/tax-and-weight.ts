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

/** An HSN code is the first four to eight digits of a customs code. */
export function hsnOf(code: unknown): string | undefined {
  return /^(?:\d\d){2,4}/.exec(textOf(code).replace(/[.\s]/g, ''))?.[0];
}
