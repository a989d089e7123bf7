import * as z from 'zod';
import { mappingSettingsSchema } from './mapping';

export const MOST_PAGES = 50_000;
export const PERMISSION_NEEDED =
  'A crawl needs the merchant\'s written permission: record it as "permission": {"grantedBy", "grantedOn", "reference"}';

const line = z.string().trim().min(1).max(300);
const path = z
  .string()
  .max(2000)
  .regex(/^\/(?![/\\])[^\s#]*$/, 'Use a path on the site, such as /products/, with no space or "#"');
const selector = line.describe(
  'A CSS selector. End it with @name to read an attribute in place of the text.',
);

export const permissionSchema = z.strictObject(
  {
    grantedBy: line.describe('Who gave it, and their role at the merchant.'),
    grantedOn: z.iso.date(),
    reference: line.describe('Where the written permission is filed.'),
    expiresOn: z.iso.date().optional().describe('The last day on which the site may be crawled.'),
  },
  { error: ({ code }) => (code === 'invalid_type' ? PERMISSION_NEEDED : undefined) },
);

const offerSelectors = {
  name: selector.optional(),
  sku: selector.optional(),
  price: selector.optional(),
  availability: selector.optional().describe('Holds words such as "In stock" or "Sold out".'),
  soldOut: line.optional().describe('Matches only when it cannot be ordered.'),
  imageUrl: selector.optional(),
};

const selectorsSchema = z.strictObject({
  ...offerSelectors,
  description: selector.optional(),
  category: selector.optional().describe('Several matches make a path, the widest first.'),
  unit: selector.optional(),
  variants: z
    .strictObject({ each: line, ...offerSelectors })
    .optional()
    .describe('`each` matches one element per variant. The others look inside it, and "&" is itself.'),
});

export type Selectors = z.output<typeof selectorsSchema>;

/** How one page is read. */
export const pageSettingsSchema = z.strictObject({
  idFrom: z
    .enum(['sku', 'productID', 'url'])
    .default('sku')
    .describe("What a product's id is taken from first."),
  ignore: z
    .array(z.enum(['jsonLd', 'microdata', 'metaTags']))
    .optional()
    .describe('For a site on which one of these is wrong.'),
  selectors: selectorsSchema.optional().describe('For what the structured data of a page leaves out.'),
  decimalSeparator: mappingSettingsSchema.shape.decimalSeparator,
});

export type PageSettings = z.output<typeof pageSettingsSchema>;

export const scrapeSourceSchema = z.strictObject({
  kind: z.literal('scrape'),
  url: z
    .url({ protocol: /^https?$/ })
    .max(300)
    .regex(/^\w+:\/\/[^/?#@]+\/?$/, 'Give the site alone, such as https://www.shop.example')
    .describe('As its pages spell it: with and without "www." are different sites.'),
  permission: permissionSchema,
  sitemaps: z
    .array(path)
    .min(1)
    .max(100)
    .optional()
    .describe(
      'Sitemaps or indexes: XML or text, gzipped or not. Without this or `listings`: those that robots.txt names, or else /sitemap.xml.',
    ),
  listings: z
    .strictObject({
      paths: z.array(path).min(1).max(500),
      productLinks: line.describe('A CSS selector for the links to product pages.'),
      nextLink: line.default('[rel~=next]').describe('A CSS selector for the link to the next page.'),
    })
    .optional(),
  allowedPaths: z
    .array(path)
    .min(1)
    .max(100)
    .default(['/'])
    .describe('Where product pages are. Prefixes, with "*" and "$" as in robots.txt.'),
  forbiddenPaths: z.array(path).max(100).default([]).describe('Never requested, whatever else allows them.'),
  userAgent: z
    .string()
    .max(200)
    .regex(/^[A-Za-z_-]+(?:[/ ][ -~]*)?$/, 'Start with the name that robots.txt knows the crawler by')
    .default('ChatshopBot/1.0')
    .describe('Its first word is its name in robots.txt. Add a contact address in brackets.'),
  requestsPerSecond: z.number().min(0.1).max(20).default(1).describe('Counts redirects and retries.'),
  concurrency: z.int().min(1).max(8).default(2),
  maxPages: z
    .int()
    .min(1)
    .max(MOST_PAGES)
    .default(5000)
    .describe('Counts sitemaps and listings. A site that lists more fails the sync.'),
  ...pageSettingsSchema.shape,
});

export type ScrapeConfig = z.output<typeof scrapeSourceSchema>;
