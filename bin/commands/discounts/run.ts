import {
  addDiscount,
  type DiscountSummary,
  endDiscount,
  listDiscounts,
} from '../../../functions/admin/discounts';
import type { DiscountTerms } from '../../../functions/discounts/terms';
import { formatMoney } from '../../../functions/platform/money';
import { type AdminOptions, openAdmin } from '../context';
import { columns, print } from '../terminal';

export interface AddOptions extends AdminOptions, Omit<DiscountTerms, 'code' | 'categories' | 'productIds'> {
  category?: string[];
  product?: string[];
}

function termsText(discount: DiscountSummary): string {
  const { percent, maxAmount, amount, minimumOrder, categories = [], productIds = [] } = discount;
  const money = (minor: number): string => formatMoney(minor, discount.currency);
  const scope = [...categories, ...productIds].join(' or ');
  return [
    percent && `${percent}% off`,
    maxAmount && `up to ${money(maxAmount)}`,
    amount && `${money(amount)} off`,
    discount.freeDelivery && 'free delivery',
    scope && `for ${scope}`,
    minimumOrder && `on orders from ${money(minimumOrder)}`,
    discount.startsOn && `from ${discount.startsOn}`,
    discount.endsOn && `until ${discount.endsOn}`,
    discount.oncePerBuyer && 'once per buyer',
  ]
    .filter(Boolean)
    .join(', ');
}

function table(discounts: DiscountSummary[]): string[] {
  const rows = discounts.map((discount) => [
    discount.code,
    discount.status,
    `${discount.used}${discount.maxUses ? ` of ${discount.maxUses}` : ''}`,
    discount.maxUses ? String(discount.held) : '',
    termsText(discount),
  ]);
  return columns([['CODE', 'STATUS', 'USED', 'HELD', 'TERMS'], ...rows]);
}

export async function runAdd(code: string, options: AddOptions): Promise<void> {
  const { merchant, stage, local, json, category, product, ...terms } = options;
  const context = await openAdmin({ merchant, stage, local });
  const added = await addDiscount(context, { ...terms, code, categories: category, productIds: product });
  print({ json }, added, table([added]));
}

export async function runList(options: AdminOptions): Promise<void> {
  const discounts = await listDiscounts(await openAdmin(options));
  print(options, discounts, discounts.length > 0 ? table(discounts) : ['There are no codes.']);
}

export async function runEnd(code: string, options: AdminOptions): Promise<void> {
  const ended = await endDiscount(await openAdmin(options), code);
  print(options, ended, table([ended]));
}
