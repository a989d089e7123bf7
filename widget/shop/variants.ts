import type { Product, Variant } from './state';

export interface Axis {
  label: string;
  valueOf(variant: Variant): string;
}

/** One axis per option, such as size and colour, where those tell every variant apart. Otherwise one of names. */
export function axesOf(variants: Variant[]): Axis[] {
  const labels = Object.keys(variants[0]?.options ?? {});
  const axes = labels.map((label) => ({ label, valueOf: ({ options }: Variant) => options?.[label] ?? '' }));
  const rows = variants.map((variant) => axes.map((axis) => axis.valueOf(variant)));
  const isGrid =
    new Set(rows.map((row) => JSON.stringify(row))).size === variants.length && !rows.flat().includes('');
  if (isGrid) return axes;
  const hasTwin = ({ id, name }: Variant): boolean =>
    variants.some((other) => other.name === name && other.id !== id);
  return [
    {
      label: 'Option',
      valueOf: (variant) =>
        hasTwin(variant) ? `${variant.name} (${variant.sku ?? variant.id})` : variant.name,
    },
  ];
}

/** Undefined if the product does not come in that combination. */
export const variantWith = (variants: Variant[], axes: Axis[], values: string[]): Variant | undefined =>
  variants.find((variant) => axes.every((axis, index) => axis.valueOf(variant) === values[index]));

const colourOf = (variant?: Variant): string | undefined =>
  Object.entries(variant?.options ?? {}).find(([label]) => /colou?r/i.test(label))?.[1];

/** `isDoubtful`: it is the product's picture, which may be of another variant. */
export function pictureOf(
  { variants, imageUrl }: Product,
  variant?: Variant,
): { url?: string; isDoubtful?: boolean } {
  const colour = colourOf(variant);
  const own =
    variant?.imageUrl ||
    (colour && variants.find((each) => each.imageUrl && colourOf(each) === colour)?.imageUrl);
  if (own) return { url: own };
  const looksVary = variants.some((each) => each.imageUrl || colourOf(each) !== colour);
  return { url: imageUrl, isDoubtful: Boolean(imageUrl) && looksVary };
}

/** The cheapest in stock, so that the page opens on the price that the list showed. */
export function firstChoice(variants: Variant[]): Variant | undefined {
  return [...variants].sort((a, b) => Number(b.inStock) - Number(a.inStock) || a.price - b.price)[0];
}
