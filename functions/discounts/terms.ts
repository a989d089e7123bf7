import * as z from 'zod';
import { text } from '../merchants/config/shared-fields';
import { InputError } from '../platform/errors';

const CODE_PATTERN = /^[A-Z0-9][A-Z0-9_-]{1,31}$/;

export const normalizeCode = (typed: string): string => typed.trim().toUpperCase();
export const isCode = (normalized: string): boolean => CODE_PATTERN.test(normalized);

const amount = z.int().positive();
const day = z.iso.date('Use a real day, as YYYY-MM-DD');

export const termsSchema = z
  .strictObject({
    code: z.string().overwrite(normalizeCode).refine(isCode, 'Use 2 to 32 letters, digits, "_" or "-"'),
    percent: z.number().positive().max(100).multipleOf(0.01).optional(),
    maxAmount: amount.optional(),
    amount: amount.optional(),
    freeDelivery: z.boolean().optional(),
    minimumOrder: amount.optional(),
    categories: z.array(text(200)).min(1).max(50).optional(),
    productIds: z.array(z.string().min(1).max(255)).min(1).max(100).optional(),
    startsOn: day.optional(),
    endsOn: day.optional(),
    maxUses: z.int().positive().optional(),
    oncePerBuyer: z.boolean().optional(),
  })
  .refine(
    ({ percent, amount, freeDelivery }) => [percent, amount, freeDelivery].filter(Boolean).length === 1,
    'Give exactly one of a percentage, an amount and free delivery',
  )
  .refine(({ maxAmount, percent }) => !maxAmount || percent, 'A cap goes only with a percentage')
  .refine(
    ({ startsOn, endsOn }) => !startsOn || !endsOn || startsOn <= endsOn,
    'The first day is later than the last',
  );

/** What a code gives, and to whom. Amounts are in minor units, and days are the merchant's, both included. */
export type DiscountTerms = z.output<typeof termsSchema>;

export function parseTerms(input: unknown): DiscountTerms {
  const result = termsSchema.safeParse(input);
  if (!result.success)
    throw new InputError(`The discount is not valid.\n${z.prettifyError(result.error)}`, {
      cause: result.error,
    });
  return result.data;
}
