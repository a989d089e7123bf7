import * as z from 'zod';
import { addDiscount, discountSummarySchema, endDiscount, listDiscounts } from '../admin/discounts';
import { termsSchema } from '../discounts/terms';
import { defineOperation } from './operation';

export const DISCOUNT_OPERATIONS = [
  defineOperation({
    name: 'listDiscounts',
    method: 'get',
    path: '/discounts',
    summary: 'List discount codes, newest first',
    input: z.strictObject({}),
    output: z.object({ discounts: z.array(discountSummarySchema) }),
    run: async (context) => ({ discounts: await listDiscounts(context) }),
  }),
  defineOperation({
    name: 'addDiscount',
    method: 'post',
    path: '/discounts',
    summary: 'Add a code that gives exactly one of `percent`, `amount` and `freeDelivery`',
    input: termsSchema,
    output: discountSummarySchema,
    run: (context, { input }) => addDiscount(context, input),
  }),
  defineOperation({
    name: 'endDiscount',
    method: 'post',
    path: '/discounts/{code}/end',
    summary: 'End a code now. Links already made with it can still be paid',
    input: z.strictObject({}),
    output: discountSummarySchema,
    run: (context, { id }) => endDiscount(context, id),
  }),
];
