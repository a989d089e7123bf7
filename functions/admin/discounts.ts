import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { readProducts } from '../catalog/store';
import { newBuyerKey } from '../discounts/buyer-hash';
import {
  type Discount,
  DISCOUNT_STATUSES,
  discountStatus,
  markEnded,
  merchantDiscounts,
  paidUses,
  readDiscount,
  writeDiscount,
} from '../discounts/store';
import { normalizeCode, parseTerms, termsSchema } from '../discounts/terms';
import { isoTime } from '../platform/clock';
import { ConflictError, InputError, NotFoundError } from '../platform/errors';
import { isInUse } from '../platform/pool';
import { openTable } from '../platform/table';
import { audit } from './audit';
import type { AdminContext } from './context';

export const discountSummarySchema = z.object({
  ...termsSchema.shape,
  status: z.enum(DISCOUNT_STATUSES),
  currency: z.string(),
  used: z.int().describe('Paid orders.'),
  held: z.int().describe('Unpaid links, which only a code with `maxUses` counts.'),
  createdAt: z.string(),
});
export type DiscountSummary = z.output<typeof discountSummarySchema>;

function summarise({ merchant, clock }: AdminContext, discount: Discount): DiscountSummary {
  const { terms, currency, uses, createdAt } = discount;
  const now = clock.now();
  return {
    ...terms,
    status: discountStatus(discount, merchant, now),
    currency: currency.toUpperCase(),
    used: paidUses(uses),
    held: [...uses.entries.values()].filter((entry) => entry.until && isInUse(uses, entry, now)).length,
    createdAt: isoTime(createdAt),
  };
}

async function requireDiscount({ orders, merchant }: AdminContext, code: string): Promise<Discount> {
  const { merchantKey } = merchant;
  const discount = await readDiscount(orders, merchantKey, normalizeCode(code));
  if (discount) return discount;
  throw new NotFoundError(`${merchantKey} has no code ${JSON.stringify(code)}.`);
}

async function checkProducts({ runtime, clock, merchant }: AdminContext, ids: string[]): Promise<void> {
  const found = await readProducts(openTable(runtime, 'products'), clock, merchant.merchantKey, ids);
  const unknown = ids.find((id) => !found.has(id));
  if (unknown !== undefined)
    throw new InputError(`${merchant.merchantKey} has no product with the id ${JSON.stringify(unknown)}.`);
}

/** Takes `DiscountTerms`, unchecked. The same terms again change nothing. */
export async function addDiscount(context: AdminContext, input: unknown): Promise<DiscountSummary> {
  const { merchant, cipher } = context;
  const terms = parseTerms(input);
  const { code, productIds = [], oncePerBuyer } = terms;
  await checkProducts(context, productIds);
  const existing = await readDiscount(context.orders, merchant.merchantKey, code);
  if (!existing || existing.endedAt !== undefined) await audit(context, 'discount.add', code);
  const buyerKey = oncePerBuyer ? await newBuyerKey(cipher, merchant.merchantKey, code) : undefined;
  const isWritten = await writeDiscount(context, merchant, terms, buyerKey);
  const stored = await requireDiscount(context, code);
  // Through JSON, since a field that is undefined is not stored.
  if (!isWritten && !isDeepStrictEqual({ ...stored.terms }, JSON.parse(JSON.stringify(terms))))
    throw new InputError(`${code} exists with other terms. To change them, end it and add it again.`);
  return summarise(context, stored);
}

/** Newest first. `after` is the last code of the page before. */
export async function listDiscounts(
  context: AdminContext,
  { limit, after }: { limit?: number; after?: string } = {},
): Promise<DiscountSummary[]> {
  const last = after === undefined ? undefined : await requireDiscount(context, after);
  const summaries: DiscountSummary[] = [];
  for await (const discount of merchantDiscounts(context.orders, context.merchant.merchantKey, last))
    if (summaries.push(summarise(context, discount)) === limit) break;
  return summaries;
}

/** Links that were made with the code can still be paid. Safe to repeat. With `createdAt`, only those terms end. */
export async function endDiscount(
  context: AdminContext,
  code: string,
  createdAt?: string,
): Promise<DiscountSummary> {
  const discount = await requireDiscount(context, code);
  if (discount.endedAt !== undefined) return summarise(context, discount);
  if (createdAt !== undefined && createdAt !== isoTime(discount.createdAt))
    throw new ConflictError(`Somebody has made ${discount.terms.code} anew meanwhile, so it was not ended.`);
  await audit(context, 'discount.end', discount.terms.code);
  await markEnded(context, discount);
  return summarise(context, await requireDiscount(context, code));
}
