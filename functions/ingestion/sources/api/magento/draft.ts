import { type PlainRecord } from '../../../../platform/json';
import { type OfferDraft, type ProductDraft, quoted } from '../../../mapping/draft';
import { exactPriceOf, listOf, quantityOf, recordsOf, textOf } from '../../../mapping/values';
import { NO_ROW } from '../platform';
import { valueAt } from '../replies';

const ENABLED = 1;
export const CHILD_ONLY = 1;
const SOLD_TYPES = ['simple', 'virtual', 'downloadable', 'configurable'];

export interface Shop {
  currency: string;
  websiteId: string;
  mediaUrl: string;
  categoryPath(ids: unknown[]): string[];
}

const attribute = (item: PlainRecord, code: unknown): unknown =>
  recordsOf(item.custom_attributes).find(({ attribute_code }) => attribute_code === code)?.value;

export const extension = (item: PlainRecord, name: string): unknown =>
  valueAt(item.extension_attributes, name);

/** Why a product, or one child of it, is not on offer. */
function offerProblem(item: PlainRecord, { websiteId }: Shop): string | undefined {
  if (Number(item.status) !== ENABLED) return 'It is disabled.';
  const websites = extension(item, 'website_ids');
  const isElsewhere = Array.isArray(websites) && !websites.map(textOf).includes(websiteId);
  return isElsewhere ? "It is not in this store view's website." : undefined;
}

export function productProblem(item: PlainRecord, shop: Shop): string | undefined {
  const type = textOf(item.type_id);
  if (!SOLD_TYPES.includes(type)) return `Products of type ${quoted(type)} are not sold.`;
  return Number(item.visibility) === CHILD_ONLY
    ? 'It is not visible individually.'
    : offerProblem(item, shop);
}

/** `stock` is the reply of `/stockStatuses/{sku}`. */
export function readOffer(item: PlainRecord, stock: unknown, shop: Shop): OfferDraft {
  const { manage_stock, backorders } = recordsOf(valueAt(stock, 'stock_item'))[0] ?? {};
  const status = valueAt(stock, 'stock_status');
  const image = textOf(attribute(item, 'image'));
  // A special price runs over whole days, whatever time is stored with them.
  const day = (code: string): string => textOf(attribute(item, code)).slice(0, 10);
  return {
    row: NO_ROW,
    skip:
      offerProblem(item, shop) ??
      (status === undefined ? 'Magento gives no stock status for it.' : undefined),
    id: textOf(item.sku),
    sku: textOf(item.sku),
    price: exactPriceOf(item.price),
    salePrice: exactPriceOf(attribute(item, 'special_price')),
    saleStartsAt: day('special_from_date'),
    saleEndsAt: day('special_to_date'),
    inStock: Number(status) === 1,
    stockQuantity: manage_stock && !Number(backorders) ? quantityOf(valueAt(stock, 'qty')) : undefined,
    imageUrl: image.startsWith('/') ? `${shop.mediaUrl}catalog/product${image}` : '',
  };
}

/** A child holds the id of each option's value. The attributes hold the words. */
export function optionsOf(child: PlainRecord, attributes: PlainRecord[]): Record<string, string> {
  const options = attributes.map(({ attribute_code, default_frontend_label, options }) => {
    const chosen = textOf(attribute(child, attribute_code));
    const label = recordsOf(options).find(({ value }) => textOf(value) === chosen)?.label;
    return [textOf(default_frontend_label ?? attribute_code), textOf(label)] as const;
  });
  return Object.fromEntries(options);
}

export function describe(
  item: PlainRecord,
  shop: Shop,
): Pick<ProductDraft, 'name' | 'description' | 'categoryPath'> {
  return {
    name: textOf(item.name),
    description: textOf(attribute(item, 'description') ?? attribute(item, 'short_description')),
    categoryPath: shop.categoryPath(listOf(attribute(item, 'category_ids'))),
  };
}
