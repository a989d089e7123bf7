// A product in UCP's shape.
import type { Product, Variant } from '../catalog/product';
import { shortenVariant } from '../catalog/shorten';
import { itemIdOf } from './item-id';
import { toUri } from './uri';

export interface Option {
  name: string;
  label: string;
}

/** Something that a checkout can take. */
export interface Offer extends Omit<Variant, 'options'> {
  options: Option[];
}

/** The one to feature comes first: the cheapest that can be ordered. Ids are UCP's. */
export function offersOf(product: Product): Offer[] {
  const { id: productId, name, variantName, price, inStock, sku, variants } = product;
  if (variants.length === 0)
    return [{ id: itemIdOf({ productId }), name: variantName ?? name, price, inStock, sku, options: [] }];
  return variants
    .map(shortenVariant)
    .map(({ options = {}, ...variant }) => {
      const named = Object.entries(options).map(([name, label]) => ({ name, label }));
      return {
        ...variant,
        id: itemIdOf({ productId, variantId: variant.id }),
        options: named.length > 0 ? named : [{ name: 'Option', label: variant.name }],
      };
    })
    .sort((a, b) => Number(b.inStock) - Number(a.inStock) || a.price - b.price);
}

function mediaOf(imageUrl: string | undefined): object[] | undefined {
  const url = toUri(imageUrl);
  return url ? [{ type: 'image', url }] : undefined;
}

export function toUcpVariant({ currency, unit }: Product, offer: Offer): object {
  const { id, name, sku, price, inStock, options, imageUrl } = offer;
  return {
    id,
    title: name,
    sku,
    description: { plain: [name, unit].filter(Boolean).join(', ') },
    price: { amount: price, currency },
    availability: { available: inStock, status: inStock ? 'in_stock' : 'out_of_stock' },
    options,
    media: mediaOf(imageUrl),
  };
}

export function toUcpProduct(product: Product, variants: object[]): object {
  const { id, name, description, category, subcategory, currency, imageUrl, metadata } = product;
  const prices = (product.variants.length > 0 ? product.variants : [product]).map(({ price }) => price);
  return {
    id: itemIdOf({ productId: id }),
    title: name,
    description: { plain: description },
    categories: [category, subcategory].filter(Boolean).map((value) => ({ value, taxonomy: 'merchant' })),
    price_range: {
      min: { amount: Math.min(...prices), currency },
      max: { amount: Math.max(...prices), currency },
    },
    media: mediaOf(imageUrl),
    metadata,
    variants,
  };
}
