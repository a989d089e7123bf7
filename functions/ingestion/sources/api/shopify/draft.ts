import { type PlainRecord } from '../../../../platform/json';
import { shopifyProductDraft } from '../../../formats/exports/shopify-json';
import type { ProductDraft } from '../../../mapping/draft';
import { recordsOf, textOf } from '../../../mapping/values';
import { NO_ROW } from '../platform';
import { valueAt } from '../replies';

function restVariant(variant: PlainRecord): PlainRecord {
  const options = recordsOf(variant.selectedOptions).map(
    ({ value }, at) => [`option${at + 1}`, value] as const,
  );
  return {
    ...variant,
    ...Object.fromEntries(options),
    id: variant.legacyResourceId,
    available: variant.availableForSale,
    inventory_management: valueAt(variant, 'inventoryItem.tracked'),
    inventory_policy: textOf(variant.inventoryPolicy).toLowerCase(),
    inventory_quantity: variant.inventoryQuantity,
    featured_image: { src: valueAt(variant, 'media.nodes.0.preview.image.url') },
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
  if (product.hasVariantsThatRequiresComponents) draft.skip ??= 'It is a bundle.';
  if (product.requiresSellingPlan) draft.skip ??= 'It is sold only by subscription.';
  return draft;
}
