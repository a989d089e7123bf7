import type { Variant } from './product';
import { clausesOf } from './search/text';
import { firstThatFit, shortenVariant } from './shorten';

/** A page of large variants holds fewer than its limit. */
const BYTES_PER_VARIANT = 320;
const MAX_OPTIONS = 6;
const MAX_OPTION_VALUES_BYTES = 1500;

export interface VariantQuery {
  variantQuery?: string;
  variantOffset: number;
  variantLimit: number;
}

export interface VariantPage {
  total: number;
  matching: number;
  nextOffset?: number;
  options: Record<string, string[]>;
}

/** `variantPage` is absent when these are all of the variants. */
export function pageOfVariants(
  all: Variant[],
  { variantQuery = '', variantOffset, variantLimit }: VariantQuery,
): { variants: Variant[]; variantPage?: VariantPage } {
  const matching = variantsMatching(all, variantQuery);
  const variants = firstThatFit(
    matching.slice(variantOffset, variantOffset + variantLimit).map(shortenVariant),
    variantLimit * BYTES_PER_VARIANT,
  );
  if (variants.length === all.length) return { variants };
  const end = variantOffset + variants.length;
  return {
    variants,
    variantPage: {
      total: all.length,
      matching: matching.length,
      nextOffset: end < matching.length ? end : undefined,
      options: optionValuesOf(all.map(shortenVariant)),
    },
  };
}

function variantsMatching(variants: Variant[], query: string): Variant[] {
  const wanted = clausesOf(query).flat();
  if (wanted.length === 0) return variants;
  const exact = variants.filter(({ id, sku }) => query === id || query === sku);
  const worded = variants.filter((variant) => {
    const words = clausesOf([variant.name, ...Object.entries(variant.options ?? {}).flat()].join(' ')).flat();
    return !exact.includes(variant) && wanted.every((word) => words.includes(word));
  });
  return [...exact, ...worded];
}

function optionValuesOf(variants: Variant[]): VariantPage['options'] {
  const values = new Map<string, Set<string>>();
  for (const [name, value] of variants.flatMap(({ options = {} }) => Object.entries(options))) {
    values.set(name, (values.get(name) ?? new Set<string>()).add(value));
  }
  return Object.fromEntries(
    [...values]
      .slice(0, MAX_OPTIONS)
      .map(([name, seen]) => [name, firstThatFit([...seen], MAX_OPTION_VALUES_BYTES)]),
  );
}
