import { quoted, type OfferDraft, type ProductDraft } from '../../mapping/draft';

const MAX_COMBINATIONS = 2000;

export interface WooVariation extends OfferDraft {
  /** A blank value stands for "Any". */
  options: Record<string, string>;
  sharesParentStock: boolean;
}

type Options = Record<string, string>;
/** The parent's values for each attribute. */
type Choices = Map<string, string[]>;

const anyOptionsOf = ({ options }: WooVariation): string[] =>
  Object.keys(options).filter((name) => !options[name]);

const keyOf = (options: Options): string => JSON.stringify(Object.entries(options).sort());

function combinationsOf(variation: WooVariation, choices: Choices): Options[] {
  return anyOptionsOf(variation).reduce(
    (all, name) =>
      all.flatMap((options) => (choices.get(name) ?? []).map((value) => ({ ...options, [name]: value }))),
    [variation.options],
  );
}

const combinationCount = (variation: WooVariation, choices: Choices): number =>
  anyOptionsOf(variation).reduce((count, name) => count * (choices.get(name)?.length ?? 0), 1);

function expansionProblem(variation: WooVariation, choices: Choices, siblings: number): string | undefined {
  const any = `It takes any ${anyOptionsOf(variation).map(quoted).join(' and ')}`;
  const count = combinationCount(variation, choices);
  if (count === 0) return `${any}, but the product lists no values to choose from.`;
  if (count * siblings > MAX_COMBINATIONS) return `${any}, which makes over ${MAX_COMBINATIONS} variants.`;
  const hasOwnCount = !variation.sharesParentStock && (variation.stockQuantity ?? 0) > 0;
  return hasOwnCount && count > 1 && siblings > 1
    ? `${any} from a stock count of its own. Make a variation for each, or count stock on the product.`
    : undefined;
}

/**
 * One variant for each choice that a shopper can make. Where a variation takes "Any" size, each size gets the id
 * `<variation id>:<size>`. A count that several variants draw on is kept once, on the product.
 */
export function wooVariants(
  parent: OfferDraft,
  choices: Choices,
  variations: WooVariation[],
): Pick<ProductDraft, 'variants' | 'sharedStockQuantity'> {
  const exact = variations.filter((variation) => anyOptionsOf(variation).length === 0);
  const taken = new Set(exact.map(({ options }) => keyOf(options)));
  let sharedStockQuantity: number | undefined;

  const variants = variations.flatMap((variation): OfferDraft[] => {
    const any = anyOptionsOf(variation);
    const skip =
      variation.skip ??
      (any.length > 0 ? expansionProblem(variation, choices, variations.length) : undefined);
    if (skip) return [{ ...variation, skip }];

    const offer: OfferDraft = { ...variation };
    const count = variation.sharesParentStock ? parent.stockQuantity : variation.stockQuantity;
    if (variation.sharesParentStock || (any.length > 0 && variations.length === 1)) {
      sharedStockQuantity = count;
      offer.stockQuantity = undefined;
      if (count !== undefined && count <= 0) offer.inStock = false;
    }
    if (any.length === 0) return [offer];
    return combinationsOf(variation, choices).flatMap((options) => {
      if (taken.has(keyOf(options))) return [];
      taken.add(keyOf(options));
      const id = [variation.id, ...any.map((name) => options[name])].filter(Boolean).join(':');
      return { ...offer, id: variation.id && id, name: '', options };
    });
  });
  return { variants, sharedStockQuantity };
}
