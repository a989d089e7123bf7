import { type PlainRecord } from '../../../../platform/json';
import { type OfferDraft, type ProductDraft, quoted } from '../../../mapping/draft';
import { exactPriceOf, listOf, quantityOf, recordsOf, textOf } from '../../../mapping/values';
import { NO_ROW } from '../platform';
import { valueAt } from '../replies';
import { gramsOf, hsnOf, isHsnKey, type TaxOfClass } from '../tax-and-weight';

const ENABLED = 1;
export const CHILD_ONLY = 1;
const SOLD_TYPES = ['simple', 'virtual', 'downloadable', 'configurable'];

export interface Shop {
  currency: string;
  websiteId: string;
  mediaUrl: string;
  weightUnit: string;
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
  const option = recordsOf(item.options).find(({ is_require }) => is_require);
  if (option)
    return `It has a required custom option, ${quoted(textOf(option.title))}, which checkout cannot ask for.`;
  if (type === 'downloadable' && Number(attribute(item, 'links_purchased_separately')))
    return 'Its downloads are chosen and priced one by one, which checkout cannot do.';
  return Number(item.visibility) === CHILD_ONLY
    ? 'It is not visible individually.'
    : offerProblem(item, shop);
}

function quantityProblem({
  min_sale_qty,
  enable_qty_increments,
  qty_increments,
}: PlainRecord): string | undefined {
  const isSoldInLots = Number(min_sale_qty) > 1 || (enable_qty_increments && Number(qty_increments) > 1);
  return isSoldInLots
    ? 'It has a minimum quantity or quantity increments, which checkout cannot apply.'
    : undefined;
}

/** `stock` is the reply of `/stockStatuses/{sku}`. */
export function readOffer(item: PlainRecord, stock: unknown, shop: Shop, taxOf: TaxOfClass): OfferDraft {
  const stockItem = recordsOf(valueAt(stock, 'stock_item'))[0] ?? {};
  const { manage_stock, backorders } = stockItem;
  const status = valueAt(stock, 'stock_status');
  const image = textOf(attribute(item, 'image'));
  const tax = taxOf(attribute(item, 'tax_class_id'));
  // A special price runs over whole days, whatever time is stored with them.
  const day = (code: string): string => textOf(attribute(item, code)).slice(0, 10);
  return {
    row: NO_ROW,
    skip:
      offerProblem(item, shop) ??
      tax.skip ??
      (status === undefined ? 'Magento gives no stock status for it.' : quantityProblem(stockItem)),
    id: textOf(item.sku),
    sku: textOf(item.sku),
    price: exactPriceOf(item.price),
    salePrice: exactPriceOf(attribute(item, 'special_price')),
    saleStartsAt: day('special_from_date'),
    saleEndsAt: day('special_to_date'),
    inStock: Number(status) === 1,
    stockQuantity: manage_stock && !Number(backorders) ? quantityOf(valueAt(stock, 'qty')) : undefined,
    taxRatePercent: tax.taxRatePercent,
    hsn: hsnOf(
      recordsOf(item.custom_attributes).find(({ attribute_code }) => isHsnKey(attribute_code))?.value,
    ),
    weightGrams: gramsOf(item.weight, shop.weightUnit),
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
