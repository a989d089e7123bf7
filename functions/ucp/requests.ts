// What each operation reads from a request. UCP is open to extension, so other fields are ignored.
import * as z from 'zod';
import { MAX_QUERY_LENGTH } from '../catalog/search/query';
import { freeText } from '../platform/free-text';
import { MAX_CART_LINES, MAX_QUANTITY } from '../pricing/cart';

const itemId = z.string().max(2000);
const label = z.string().max(255);
const amount = z.int().min(0);

const narrowing = {
  filters: z
    .object({
      categories: z.array(label).max(20).optional(),
      price: z.object({ min: amount.optional(), max: amount.optional() }).optional().describe('Minor units.'),
    })
    .optional(),
  context: z.object({ currency: label.optional().describe('Of the price filter.') }).optional(),
};

export const searchSchema = z.object({
  query: freeText(MAX_QUERY_LENGTH).optional().describe('Product words, a SKU, or "*" for everything.'),
  ...narrowing,
  pagination: z
    .object({
      cursor: z
        .string()
        .regex(/^\d{1,6}$/)
        .optional(),
      limit: z.int().min(1).optional(),
    })
    .optional(),
});

export const lookupSchema = z.object({
  ids: z.array(itemId).min(1).describe('Of products or variants.'),
  ...narrowing,
});

export const productSchema = z.object({
  id: itemId.describe('Of a product or a variant.'),
  selected: z
    .array(z.object({ name: label, label }))
    .max(20)
    .optional(),
  preferences: z.array(label).max(20).optional().describe('Option names, the most important first.'),
  ...narrowing,
});

const detail = freeText(254).optional();
const contact = { first_name: detail, last_name: detail, phone_number: detail };

const destinationSchema = z.object({
  id: label.optional(),
  ...contact,
  street_address: detail,
  extended_address: detail,
  address_locality: detail,
  address_region: detail,
  postal_code: detail,
  address_country: detail,
});

const methodSchema = z.object({
  type: label.optional().describe('Only "shipping".'),
  destinations: z.array(destinationSchema).max(10).optional(),
  selected_destination_id: label.nullish(),
  groups: z.array(z.object({ selected_option_id: z.string().max(40).nullish() })).optional(),
});

export const checkoutSchema = z.object({
  line_items: z
    .array(
      z.object({
        item: z.object({
          id: itemId.describe("A variant's id."),
          quantity_unit: z.object({ unit: label, scale: z.int().optional() }).optional(),
        }),
        quantity: z.int().min(1).max(MAX_QUANTITY),
      }),
    )
    .min(1)
    .max(MAX_CART_LINES),
  buyer: z.object({ ...contact, email: detail }).optional(),
  fulfillment: z.object({ methods: z.array(methodSchema).optional() }).optional(),
  discounts: z.object({ codes: z.array(z.string().max(100)).max(5).optional() }).optional(),
});

export type Narrowing = Pick<SearchRequest, keyof typeof narrowing>;
export type SearchRequest = z.output<typeof searchSchema>;
export type LookupRequest = z.output<typeof lookupSchema>;
export type ProductRequest = z.output<typeof productSchema>;
export type CheckoutRequest = z.output<typeof checkoutSchema>;
export type Destination = z.output<typeof destinationSchema>;
