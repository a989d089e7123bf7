import { labelKey } from '../catalog/search/text';
import { sum } from '../platform/collections';
import { ShopError } from '../platform/errors';
import { formatMoney } from '../platform/money';
import { percentOf, splitByWeight } from './arithmetic';
import type { ChosenItem } from './cart';

/** What a code gives, in minor units: a percentage with an optional cap, an amount, or free delivery. */
export interface DiscountRule {
  code: string;
  percent?: number;
  maxAmount?: number;
  amount?: number;
  freeDelivery?: boolean;
  minimumOrder?: number;
  /** With either list, it is only for the items that one of them names. */
  categories?: string[];
  productIds?: string[];
}

const refused = (message: string): ShopError =>
  new ShopError('DISCOUNT_INVALID', message, { field: 'discountCode' });

function appliesTo({ categories, productIds }: DiscountRule, { product }: ChosenItem): boolean {
  if (!categories && !productIds) return true;
  const labels = [product.category, product.subcategory].map(labelKey);
  return Boolean(
    productIds?.includes(product.id) || categories?.some((name) => labels.includes(labelKey(name))),
  );
}

/** Each item's share of the discount, which never passes `most` in all. Refuses a cart that the code is not for. */
export function discountShares(
  rule: DiscountRule,
  items: ChosenItem[],
  most: number,
  currency: string,
): number[] {
  const totalOf = ({ unitPrice, quantity }: ChosenItem): number => unitPrice * quantity;
  const eligible = items.map((item) => (appliesTo(rule, item) ? totalOf(item) : 0));
  const base = sum(eligible);
  if (base === 0)
    throw refused('That code is not for anything in this cart, so please remove it or change the cart.');

  const { minimumOrder = 0, percent, maxAmount = Infinity, amount = 0 } = rule;
  const missing = minimumOrder - sum(items.map(totalOf));
  if (missing > 0) {
    throw refused(
      `That code needs an order of ${formatMoney(minimumOrder, currency)}, so please add ${formatMoney(missing, currency)} more.`,
    );
  }
  const offered = percent === undefined ? amount : Math.min(percentOf(base, percent), maxAmount);
  return splitByWeight(Math.min(offered, base, most), eligible);
}
