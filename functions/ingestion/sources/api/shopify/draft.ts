import type { TaxAndWeight } from '../../../../catalog/product';
import { type PlainRecord } from '../../../../platform/json';
import { shopifyProductDraft } from '../../../formats/exports/shopify-json';
import type { ProductDraft } from '../../../mapping/draft';
import { recordsOf, textOf } from '../../../mapping/values';
import { NO_ROW } from '../platform';
import { valueAt } from '../replies';
import { gramsOf, hsnOf } from '../tax-and-weight';

function restVariant(variant: PlainRecord): PlainRecord {
  const options = recordsOf(variant.selectedOptions).map(
    ({ value }, at) => [`option${at + 1}`, value] as const,
  );
  const isTracked = valueAt(variant, 'inventoryItem.tracked');
  // `inventoryQuantity` would also count stock at locations that fulfil no online order.
  const quantity = Number(variant.sellableOnlineQuantity);
  const isSoldOut = isTracked && variant.inventoryPolicy !== 'CONTINUE' && quantity <= 0;
  return {
    ...variant,
    ...Object.fromEntries(options),
    id: variant.legacyResourceId,
    available: variant.availableForSale && !isSoldOut,
    inventory_management: isTracked,
    inventory_policy: textOf(variant.inventoryPolicy).toLowerCase(),
    inventory_quantity: quantity,
    featured_image: { src: valueAt(variant, 'media.nodes.0.preview.image.url') },
  };
}

function taxAndWeight(variant: PlainRecord = {}): TaxAndWeight {
  const weight = (field: string): unknown => valueAt(variant, `inventoryItem.measurement.weight.${field}`);
  return {
    taxRatePercent: variant.taxable === false ? 0 : undefined,
    hsn: hsnOf(valueAt(variant, 'inventoryItem.harmonizedSystemCode')),
    weightGrams: gramsOf(weight('value'), weight('unit')),
  };
}

/** Renames GraphQL's fields to those of Shopify's JSON files, so that one reader serves both. */
export function shopifyDraft(product: PlainRecord, variants: PlainRecord[]): ProductDraft {
  const renamed = {
    ...product,
    id: product.legacyResourceId,
    body_html: product.descriptionHtml,
    product_type: product.productType,
    published_at: product.publishedAt,
    image: { src: valueAt(product, 'featuredMedia.preview.image.url') },
    options: variants[0]?.selectedOptions,
    variants: variants.map(restVariant),
  };
  const draft = shopifyProductDraft(renamed, NO_ROW);
  draft.variants = draft.variants?.map((variant, at) => ({ ...variant, ...taxAndWeight(variants[at]) }));
  if (product.hasVariantsThatRequiresComponents) draft.skip ??= 'It is a bundle.';
  if (product.requiresSellingPlan) draft.skip ??= 'It is sold only by subscription.';
  return draft;
}
