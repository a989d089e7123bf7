// A stored product may be 350 KB of anything, so what is sent to a model or a widget is cut to these limits.
import type { Product, Variant } from './product';

const MAX_NAME_LENGTH = 400;
const MAX_LABEL_LENGTH = 255;
const MAX_DESCRIPTION_LENGTH = 8000;
const MAX_FACT_LENGTH = 1000;
const MAX_METADATA_BYTES = 8 * 1024;
const MAX_OPTIONS_BYTES = 2 * 1024;

/** Never ends in half of a surrogate pair. */
export function shorten(text: string, maxLength = MAX_NAME_LENGTH): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** As many from the start as fit, and always the first. */
export function firstThatFit<Item>(items: Item[], maxBytes: number): Item[] {
  let bytes = 0;
  const over = items.findIndex((item, at) => (bytes += jsonBytes(item)) > maxBytes && at > 0);
  return over < 0 ? items : items.slice(0, over);
}

const shortenLabel = (text: string): string => shorten(text, MAX_LABEL_LENGTH);

function shortenFacts(facts: Record<string, string>, maxLength: number, maxBytes: number): typeof facts {
  const entries = Object.entries(facts).map(([name, value]): [string, string] => [
    shortenLabel(name),
    shorten(value, maxLength),
  ]);
  return Object.fromEntries(firstThatFit(entries, maxBytes));
}

export function shortenVariant(variant: Variant): Variant {
  const { name, sku, options } = variant;
  return {
    ...variant,
    name: shortenLabel(name),
    ...(sku && { sku: shortenLabel(sku) }),
    ...(options && { options: shortenFacts(options, MAX_LABEL_LENGTH, MAX_OPTIONS_BYTES) }),
  };
}

/** For a bill, which repeats these names and needs every other field whole. */
export function shortenNames(product: Product): Product {
  return {
    ...product,
    name: shorten(product.name),
    ...(product.variantName && { variantName: shortenLabel(product.variantName) }),
    variants: product.variants.map((variant) => ({ ...variant, name: shortenLabel(variant.name) })),
  };
}

/** Leaves the variants as they are. Ids and image URLs have limits of their own, and are never cut. */
export function shortenProduct(product: Product): Product {
  return {
    ...product,
    name: shorten(product.name),
    category: shortenLabel(product.category),
    subcategory: shortenLabel(product.subcategory),
    unit: shortenLabel(product.unit),
    description: shorten(product.description, MAX_DESCRIPTION_LENGTH),
    metadata: shortenFacts(product.metadata, MAX_FACT_LENGTH, MAX_METADATA_BYTES),
    ...(product.variantName && { variantName: shortenLabel(product.variantName) }),
    ...(product.sku && { sku: shortenLabel(product.sku) }),
  };
}
