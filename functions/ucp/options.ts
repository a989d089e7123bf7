// Narrowing a product's variants by options such as size and colour.
import { labelKey } from '../catalog/search/text';
import { firstThatFit } from '../catalog/shorten';
import type { Offer, Option } from './product';

const MAX_OPTIONS = 10;
const MAX_VALUES_BYTES = 8 * 1024;

const isSame = (a: string, b: string): boolean => labelKey(a) === labelKey(b);

export function offersWith(offers: Offer[], selected: Option[]): Offer[] {
  return offers.filter(({ options }) =>
    selected.every((wanted) =>
      options.some(({ name, label }) => isSame(name, wanted.name) && isSame(label, wanted.label)),
    ),
  );
}

/** Drops the least preferred selections until some variant has the rest. */
export function relaxed(offers: Offer[], selected: Option[], preferences: string[]): Option[] {
  const rank = ({ name }: Option): number => [...preferences, name].findIndex((each) => isSame(each, name));
  const kept = selected.toSorted((a, b) => rank(a) - rank(b));
  while (kept.length > 0 && offersWith(offers, kept).length === 0) kept.pop();
  return selected.filter((option) => kept.includes(option));
}

/** Every value of every option, and whether it goes with what is selected for the others. */
export function optionsOf(offers: Offer[], selected: Option[]): object[] {
  const labelsOf = (some: Offer[], wanted: string): Set<string> =>
    new Set(
      some.flatMap(({ options }) => options.filter(({ name }) => name === wanted).map(({ label }) => label)),
    );
  const names = new Set(offers.flatMap(({ options }) => options.map(({ name }) => name)));
  return [...names].slice(0, MAX_OPTIONS).map((name) => {
    const fitting = offersWith(
      offers,
      selected.filter((option) => !isSame(option.name, name)),
    );
    const existing = labelsOf(fitting, name);
    const available = labelsOf(
      fitting.filter(({ inStock }) => inStock),
      name,
    );
    const values = [...labelsOf(offers, name)].map((label) => ({
      label,
      exists: existing.has(label),
      available: available.has(label),
    }));
    return { name, values: firstThatFit(values, MAX_VALUES_BYTES) };
  });
}
