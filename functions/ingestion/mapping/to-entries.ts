import {
  MAX_PRODUCT_BYTES,
  type CatalogProduct,
  type CatalogVariant,
  type TaxAndWeight,
} from '../../catalog/product';
import { jsonBytes } from '../../catalog/shorten';
import type { CatalogEntry } from '../entry';
import { isProblem, quoted, type OfferDraft, type Problem, type ProductDraft, type ReadRules } from './draft';
import { readOfferPrices } from './offer-prices';
import { imageUrl, plainLine, plainName, plainText } from './text';
import { detached } from './values';

const MAX_ID_LENGTH = 255;
const CHOICE = /size|colou?r|shade|flavou?r|variant|option/i;
const ROUNDED_BY_A_SPREADSHEET = /^\d(?:[.,]\d+)?E\+\d\d$/i;

type Offer = Pick<CatalogVariant, 'price' | 'sale' | 'inStock' | 'stockQuantity' | 'sku'> & TaxAndWeight;

function idProblem(id: string): string | undefined {
  if (id === '') return 'It has no id.';
  if (id.length > MAX_ID_LENGTH) return `Its id is over the limit of ${MAX_ID_LENGTH} characters.`;
  if (/\p{Cc}/u.test(id)) return `Its id ${quoted(id)} holds a line break or another control character.`;
  if (!ROUNDED_BY_A_SPREADSHEET.test(id)) return undefined;
  return `Its id ${quoted(id)} was rounded by a spreadsheet. Format that column as text and export again.`;
}

function wholeCount(count: number): number {
  return Math.max(0, Math.floor(count));
}

function withTaxAndWeight(offer: Offer, { taxRatePercent, hsn, weightGrams = 0 }: TaxAndWeight): Offer {
  if (taxRatePercent !== undefined) offer.taxRatePercent ??= taxRatePercent;
  if (hsn) offer.hsn ??= hsn;
  if (weightGrams > 0 && weightGrams < Number.MAX_SAFE_INTEGER)
    offer.weightGrams ??= Math.max(1, Math.round(weightGrams));
  return offer;
}

function readOffer(draft: OfferDraft, rules: ReadRules): Offer | Problem {
  if (draft.skip) return { problem: draft.skip };
  const prices = readOfferPrices(draft, rules);
  if (isProblem(prices)) return prices;
  const { price, sale } = prices;

  const quantity = draft.stockQuantity === undefined ? undefined : wholeCount(draft.stockQuantity);
  const offer: Offer = { price, inStock: draft.inStock ?? quantity !== 0 };
  // A count that contradicts the stock status is not one that the shop keeps.
  if (Number.isSafeInteger(quantity) && offer.inStock === (quantity !== 0)) offer.stockQuantity = quantity;
  if (sale) offer.sale = sale;
  if (draft.sku) offer.sku = draft.sku;
  return withTaxAndWeight(offer, draft);
}

function plainValues(texts: Record<string, string> | undefined, plain = plainName): Record<string, string> {
  const values: Record<string, string> = {};
  for (const name in texts) if (texts[name]) values[name] = plain(texts[name]);
  return values;
}

function labelOf(options: Record<string, string> = {}): string {
  return Object.values(options).join(' / ');
}

function readVariant(draft: OfferDraft, rules: ReadRules): CatalogVariant | Problem {
  const offer = readOffer(draft, rules);
  if (isProblem(offer)) return offer;
  const options = plainValues(draft.options);
  const label = labelOf(options);
  const name = plainName(draft.name) || label;
  const id = draft.id || draft.sku || label || name;
  const problem = id && idProblem(id);
  if (problem) return { problem };
  const variant: CatalogVariant = { id, name: name || id, ...offer };
  const image = imageUrl(draft.imageUrl, rules.imageBaseUrl);
  if (image) variant.imageUrl = image;
  if (label) variant.options = options;
  return variant;
}

/** Where names repeat, the options do not cover the choice, so the shopper picks by name and SKU instead. */
function toldApart(variants: CatalogVariant[]): CatalogVariant[] {
  if (new Set(variants.map(({ name }) => name)).size === variants.length) return variants;
  const skusDiffer = new Set(variants.map(({ sku }) => sku)).size === variants.length;
  return variants.map(({ options, ...variant }) => ({
    ...variant,
    name: `${variant.name} (${(skusDiffer && plainLine(variant.sku)) || variant.id})`,
  }));
}

function readVariants(
  drafts: OfferDraft[],
  rules: ReadRules,
): { sold: CatalogVariant[]; left: [OfferDraft, string][] } {
  const sold = new Map<string, CatalogVariant>();
  const left: [OfferDraft, string][] = [];
  for (const draft of drafts) {
    const variant = readVariant(draft, rules);
    if (isProblem(variant)) left.push([draft, variant.problem]);
    else if (!variant.id && drafts.length > 1) left.push([draft, 'It has no id, SKU, name or option.']);
    else if (sold.has(variant.id)) left.push([draft, `An earlier variant has the id ${quoted(variant.id)}.`]);
    else sold.set(variant.id, variant);
  }
  return { sold: toldApart([...sold.values()]), left };
}

function summary(variants: CatalogVariant[], { sku, sharedStockQuantity }: ProductDraft): Offer {
  const [only] = variants;
  const shared = sharedStockQuantity === undefined ? {} : { stockQuantity: wholeCount(sharedStockQuantity) };
  if (only && variants.length === 1) {
    const { id, name, imageUrl, options, ...offer } = only;
    return { ...(sku && { sku }), ...shared, ...offer };
  }
  const price = variants.reduce((lowest, variant) => Math.min(lowest, variant.price), Infinity);
  return { price, inStock: variants.some((variant) => variant.inStock), ...(sku && { sku }), ...shared };
}

/** A product with no variants may list any attribute. Only some tell one buyer's item from another's. */
function choicesAmong(options: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(options).filter(([name]) => CHOICE.test(name)));
}

/** The name that the source gave a variant, unless it only stands for "no options". */
function ownName(variant: CatalogVariant | undefined, { variants = [] }: ProductDraft): string {
  const isGiven = variant && variants.some(({ name }) => plainName(name) === variant.name);
  return isGiven && !/^default(?: title)?$/i.test(variant.name) ? variant.name : '';
}

function assemble(
  id: string,
  draft: ProductDraft,
  offer: Offer,
  variants: CatalogVariant[],
  rules: ReadRules,
): CatalogProduct {
  const path = (draft.categoryPath ?? []).map((part) => plainName(part)).filter(Boolean);
  const only = variants.length === 1 ? variants[0] : undefined;
  const options = only?.options ?? plainValues(draft.options);
  const metadata = Object.assign(plainValues(draft.metadata, plainLine), options);
  if (only && ![id, only.sku, labelOf(only.options)].includes(only.id)) metadata.variantId = only.id;
  if (path.length > 2) metadata.categoryPath = path.join(' > ');
  const product: CatalogProduct = {
    id,
    name: plainName(draft.name),
    category: path[0] ?? '',
    subcategory: path[1] ?? '',
    currency: rules.currency.toLowerCase(),
    imageUrl:
      imageUrl(draft.imageUrl, rules.imageBaseUrl) ||
      (variants.find((each) => each.imageUrl)?.imageUrl ?? ''),
    description: plainText(draft.description),
    unit: plainName(draft.unit),
    variants: only ? [] : variants,
    metadata,
    ...withTaxAndWeight(offer, draft),
  };
  // With no choice to offer, the shopper must still learn which size or colour this is.
  const variantName =
    variants.length > 1 ? '' : labelOf(only ? options : choicesAmong(options)) || ownName(only, draft);
  if (variantName && variantName !== product.name) product.variantName = variantName;
  return product;
}

function statesStock(draft: ProductDraft): boolean {
  return (
    (draft.inStock ?? draft.stockQuantity ?? draft.sharedStockQuantity) !== undefined ||
    Boolean(draft.variants?.some(statesStock))
  );
}

function roughLength(value: unknown): number {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value.length : 4;
  let length = 1;
  for (const key in value) length += key.length + 2 + roughLength((value as Record<string, unknown>)[key]);
  return length;
}

function isTooLarge(product: CatalogProduct): boolean {
  // No character takes more than six bytes of JSON, so nearly every product is spared the exact count.
  return roughLength(product) * 6 > MAX_PRODUCT_BYTES && jsonBytes(product) > MAX_PRODUCT_BYTES;
}

/**
 * Holds the rules for what is sold, whatever the source. Gives the product, or why it is skipped, and then one
 * entry with no `id` for each variant that is skipped.
 */
export function toEntries(draft: ProductDraft, rules: ReadRules): CatalogEntry[] {
  const { row } = draft;
  const id = detached(draft.id ?? '');
  const skipped = (reason: string): CatalogEntry => ({
    kind: 'skipped',
    row,
    reason,
    ...(!idProblem(id) && { id }),
  });
  if (draft.deleted && !idProblem(id)) return [{ kind: 'deleted', row, id }];
  const problem = draft.skip ?? idProblem(id) ?? (draft.name ? undefined : 'It has no name.');
  if (problem) return [skipped(problem)];

  const { sold, left } = draft.variants?.length
    ? readVariants(draft.variants, rules)
    : { sold: [], left: [] };
  if (sold.length === 0 && left[0] && left.length === 1) return [skipped(left[0][1])];
  const leftOut = left.map(([variant, reason]): CatalogEntry => {
    return { kind: 'skipped', row: variant.row, reason: `A variant of ${quoted(id)}: ${reason}` };
  });
  if (sold.length === 0 && left.length > 0) return [skipped('None of its variants can be sold.'), ...leftOut];

  const offer = sold.length > 0 ? summary(sold, draft) : readOffer(draft, rules);
  if (isProblem(offer)) return [skipped(offer.problem)];
  const product = assemble(id, draft, offer, sold, rules);
  if (product.name === '') return [skipped('It has no name.')];
  if (isTooLarge(product))
    return [skipped(`It is over the limit of ${MAX_PRODUCT_BYTES / 1024} KB for one product.`)];
  return [{ kind: 'product', row, product, ...(!statesStock(draft) && { stockUnstated: true }) }, ...leftOut];
}
