import * as z from 'zod';
import { mappingSettingsSchema } from './mapping';
import { url } from './shared-fields';

const baseUrl = url.regex(/^[^?#]*$/, 'Leave out everything from "?" or "#" on');
const code = z.string().regex(/^[\w-]{1,80}$/, 'Use letters, digits, "_" and "-"');
const parameter = z.string().regex(/^[\w$.:[\]-]{1,80}$/, "Use the query parameter's name alone");
const replyPath = z.string().trim().min(1).max(200);

const pageSize = (usual: number, max: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(max).default(usual).describe('Products a request. Lower it for a store that times out.');

const customAuthSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['none', 'basic', 'bearer']) }),
  z.strictObject({
    kind: z.literal('key'),
    in: z.enum(['header', 'query']).default('header'),
    name: code.default('X-Api-Key'),
  }),
  z.strictObject({
    kind: z.literal('oauth'),
    tokenUrl: url,
    scope: z.string().min(1).max(500).optional(),
    audience: z.string().min(1).max(500).optional(),
    credentialsIn: z.enum(['header', 'body']).default('header'),
  }),
]);

const totalPath = replyPath
  .optional()
  .describe(
    'Where a reply gives the number of records in all pages. Without it, an empty or repeated page is the last.',
  );

const pagingSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('none') }),
  z.strictObject({
    kind: z.literal('page'),
    parameter: parameter.default('page'),
    first: z.literal([0, 1]).default(1),
    totalPath,
  }),
  z.strictObject({ kind: z.literal('offset'), parameter: parameter.default('offset'), totalPath }),
  z.strictObject({
    kind: z.literal('cursor'),
    parameter: parameter.default('cursor'),
    nextPath: replyPath.describe('Where a reply gives the next cursor.'),
    hasMorePath: replyPath.optional().describe('For an API that gives a cursor on its last page too.'),
  }),
  z.strictObject({
    kind: z.literal('link'),
    nextPath: replyPath
      .optional()
      .describe("Where a reply gives the next page's URL, if not in a Link header."),
  }),
]);

const taxClasses = z
  .record(z.string().regex(/^\d{1,9}$/, "Use the tax class's number"), z.number().min(0).max(100))
  .optional()
  .describe('The rate of each tax class, by its number in the store, such as {"4": 5}.');

const pricesIncludeTax = z
  .boolean()
  .optional()
  .describe("The store's own setting, which its API does not give. Needed where tax is charged.");

const kind = z.literal('api');

export const apiSourceSchema = z.discriminatedUnion('platform', [
  z.strictObject({
    kind,
    platform: z.literal('shopify'),
    url: baseUrl.describe('Such as https://my-shop.myshopify.com.'),
    auth: z.enum(['clientCredentials', 'accessToken']).default('clientCredentials'),
    pageSize: pageSize(50, 250),
  }),
  z.strictObject({
    kind,
    platform: z.literal('woocommerce'),
    url: baseUrl.describe("The WordPress site's address, without /wp-json."),
    credentialsIn: z
      .enum(['header', 'query'])
      .default('header')
      .describe('"query" is for a web host that drops the Authorization header.'),
    pageSize: pageSize(100, 100),
  }),
  z.strictObject({
    kind,
    platform: z.literal('bigcommerce'),
    storeHash: code,
    url: baseUrl.default('https://api.bigcommerce.com'),
    pageSize: pageSize(250, 250),
    taxClasses,
    priceLists: z
      .literal(false)
      .optional()
      .describe("False if none of the store's price lists applies to guests."),
  }),
  z.strictObject({
    kind,
    platform: z.literal('magento'),
    url: baseUrl.describe("The store's address, without /rest."),
    storeView: code.default('default'),
    auth: z.enum(['integration', 'bearer', 'admin']).default('integration'),
    pageSize: pageSize(50, 300),
    pricesIncludeTax,
    taxClasses,
    priceRules: z
      .boolean()
      .optional()
      .describe('False for a store with no catalog price rules and no /graphql route.'),
  }),
  z.strictObject({
    kind,
    platform: z.literal('salesforce'),
    url: baseUrl.describe('https://{shortCode}.api.commercecloud.salesforce.com'),
    organizationId: code,
    siteId: code,
    locale: code.optional(),
    pageSize: pageSize(200, 200),
    pricesIncludeTax,
  }),
  z.strictObject({
    kind,
    platform: z.literal('custom'),
    url: url.describe('Lists the products. Put any fixed parameter, such as a page size, in it.'),
    productUrl: url
      .regex(/^\w+:\/\/[^/?]+[/?].*\{id\}/, 'Put {id} in its path or query')
      .optional()
      .describe('Gives one product. Webhooks and the price recheck before payment need it.'),
    productPath: replyPath.optional().describe("Where that URL's reply holds the product."),
    auth: customAuthSchema.default({ kind: 'none' }),
    paging: pagingSchema,
    changedSinceParameter: parameter
      .optional()
      .describe('Takes an ISO 8601 time, and lists what has changed.'),
    ...mappingSettingsSchema.shape,
  }),
]);

export type ApiConfig = z.output<typeof apiSourceSchema>;
export type PlatformConfig<Name extends ApiConfig['platform']> = Extract<ApiConfig, { platform: Name }>;

const CLIENT = ['clientId', 'clientSecret'];
const LOGIN = ['username', 'password'];
const CONSUMER = ['consumerKey', 'consumerSecret'];
const MAGENTO_FIELDS = {
  integration: [...CONSUMER, 'accessToken', 'accessTokenSecret'],
  bearer: ['accessToken'],
  admin: LOGIN,
};
const CUSTOM_FIELDS = { none: [], key: ['token'], bearer: ['token'], basic: LOGIN, oauth: CLIENT };

/** Webhooks are optional, so their secret is not among these. */
export function apiSecretFields(config: ApiConfig): string[] {
  switch (config.platform) {
    case 'shopify':
      return config.auth === 'accessToken' ? ['accessToken'] : CLIENT;
    case 'woocommerce':
      return CONSUMER;
    case 'bigcommerce':
      return ['accessToken'];
    case 'magento':
      return MAGENTO_FIELDS[config.auth];
    case 'salesforce':
      return CLIENT;
    case 'custom':
      return CUSTOM_FIELDS[config.auth.kind];
  }
}
