import * as z from 'zod';
import { InputError } from '../platform/errors';
import { isCurrency } from '../platform/money';
import { catalogConfigSchema } from './config/catalog';
import { consoleSchema } from './config/console';
import { fulfillmentSchema } from './config/fulfillment';
import { gstSchema } from './config/gst';
import { notificationsSchema } from './config/notifications';
import { orderStoreOf } from './config/order-store';
import { minorUnits, ratePercent, text } from './config/shared-fields';
import { MERCHANT_KEY_PATTERN } from './merchant-key';

const webUrl = z.url({ protocol: /^https?$/ }).max(2000);
const perMinute = z.int().positive();

export function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const quotasSchema = z.strictObject({
  merchantWrites: perMinute.describe('Calls a minute to the tools that store something, from all callers.'),
  callerWrites: perMinute.describe('The same, from one caller.'),
  callerHolds: z
    .int()
    .positive()
    .describe('Stock holds open at once for one caller. A link counts as one for every 20 units.'),
  addressHolds: z.int().positive().describe('The same, for one network address and every 5 units.'),
  addressCodePercent: z
    .int()
    .min(1)
    .max(100)
    .describe("The percentage of a limited code's remaining uses that one network address may hold."),
  merchantCodeTries: perMinute.describe('Wrong discount codes a minute, from all callers.'),
  callerCodeTries: perMinute.describe('The same, from one caller.'),
  merchantPayuChecks: perMinute.describe('Status checks a minute that reach PayU, from all callers.'),
  callerPayuChecks: perMinute.describe('The same, about one order.'),
});

const merchantFileSchema = z.strictObject({
  $schema: z.string().optional(),
  merchantKey: z.string().regex(MERCHANT_KEY_PATTERN, 'Use 1 to 64 letters, digits, "_" or "-"'),
  name: text(80),
  status: z.enum(['active', 'inactive']).default('active'),
  currency: z.string().toLowerCase().refine(isCurrency, 'Use an ISO 4217 code, such as INR').default('inr'),
  timeZone: z.string().refine(isTimeZone, 'Use an IANA name, such as Asia/Kolkata').default('Asia/Kolkata'),
  logoUrl: webUrl.optional(),
  support: z
    .strictObject({ email: z.email().optional(), phone: text(20).optional(), url: webUrl.optional() })
    .refine((contact) => Object.keys(contact).length > 0, 'Give an email, a phone or a url'),
  privacyPolicyUrl: webUrl,
  hostname: z
    .hostname()
    .toLowerCase()
    .optional()
    .describe("The merchant's own host, which binds the merchant."),
  openaiChallenge: text(500).optional().describe("Served on that host for OpenAI's domain verification."),
  oauth: z
    .strictObject({
      issuer: webUrl,
      jwksUrl: webUrl,
      audience: text(500).optional().describe('Defaults to the connector URL.'),
      scopes: z.array(z.string().regex(/^[\w:./-]{1,200}$/)).default([]),
    })
    .optional()
    .describe("Requires buyers to sign in with the merchant's own identity provider."),
  payu: z.strictObject({
    environment: z.enum(['sandbox', 'production']),
    merchantId: z.string().regex(/^\d{1,20}$/, "Use the numeric MID from PayU's dashboard, in quotes"),
    key: text(64).optional().describe('Defaults to merchantKey.'),
  }),
  catalog: catalogConfigSchema,
  orderRules: z
    .strictObject({
      minimumOrder: minorUnits.optional().describe('The least subtotal, in minor units.'),
      maximumOrder: minorUnits.optional().describe('The greatest subtotal, in minor units.'),
      substitutionPolicy: text(1000).optional(),
      cancellationPolicy: text(1000).optional(),
      refundPolicy: text(1000).optional(),
    })
    .refine(({ minimumOrder = 0, maximumOrder = Infinity }) => minimumOrder <= maximumOrder, {
      error: 'minimumOrder must not exceed maximumOrder',
      params: { plainly: 'The smallest order cannot be more than the largest' },
    })
    .default({}),
  fulfillment: fulfillmentSchema.prefault({}),
  tax: z
    .strictObject({
      pricesIncludeTax: z.boolean().default(true),
      defaultRatePercent: ratePercent.default(0),
    })
    .prefault({}),
  gst: gstSchema.optional(),
  handoff: z
    .strictObject({
      webhookUrl: webUrl.optional().describe('Leave out to collect orders with `chatshop orders export`.'),
      store: z
        .boolean()
        .optional()
        .describe('Creates each paid order in the Shopify or WooCommerce store that the catalog comes from.'),
      retentionDays: z
        .int()
        .min(4)
        .max(3650)
        .optional()
        .describe(
          "How long a paid order's buyer details are kept. By default, 30 days once it is collected and a year until then.",
        ),
    })
    .prefault({}),
  notifications: notificationsSchema.optional(),
  console: consoleSchema.optional(),
  quotas: quotasSchema.partial().optional().describe("Overrides the stage's quotas."),
});

/** A merchant's JSON file, as written. */
export type MerchantFile = z.input<typeof merchantFileSchema>;
/** The same, checked and with its defaults filled in. Once stored, it also names the secrets' versions in use. */
export type Merchant = z.output<typeof merchantFileSchema> & {
  secretVersions?: Partial<Record<'payments' | 'catalog' | 'store', { id: string; label: string }>>;
  /** Its host under the stage's shop domain. Worked out on reading, and never stored. */
  shopHost?: string;
  /** Its `notifications` then have no effect. Also worked out on reading. */
  stageHasNoSender?: true;
};
export type Quotas = z.output<typeof quotasSchema>;

export function parseMerchant(file: unknown): Merchant {
  const result = merchantFileSchema
    .refine(({ gst, currency }) => !gst || currency === 'inr', {
      path: ['gst'],
      error: 'GST needs the currency INR',
    })
    .refine((merchant) => !merchant.handoff.store || orderStoreOf(merchant), {
      path: ['handoff', 'store'],
      error: 'This needs a catalog.source of the kind "api", with the platform "shopify" or "woocommerce"',
    })
    .safeParse(file);
  if (!result.success)
    throw new InputError(`The merchant file is not valid.\n${z.prettifyError(result.error)}`, {
      cause: result.error,
    });
  return result.data;
}

export function merchantJsonSchema(): object {
  return z.toJSONSchema(merchantFileSchema, { io: 'input' });
}
