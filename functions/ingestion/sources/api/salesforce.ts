import type { PlatformConfig } from '../../../merchants/config/api-source';
import { chunks } from '../../../platform/collections';
import { type PlainRecord } from '../../../platform/json';
import { grantToken, tokenAuth } from '../../../stores/auth';
import { type ApiContext, createClient, type Query } from '../../../stores/client';
import type { OfferDraft, ProductDraft } from '../../mapping/draft';
import { exactPriceOf, quantityOf, recordsOf, textOf } from '../../mapping/values';
import { checkNotCutShort, type CountedPage, nextPosition, type PagePosition, START } from './paging';
import { checkCurrency, gather, NO_ROW, type Platform } from './platform';
import { countOf, listAt, valueAt } from './replies';

const IDS_PER_REQUEST = 24;
/** What Salesforce gives for stock that never runs out. */
const ENDLESS_STOCK = 999_999;

function readVariant(variant: PlainRecord, attributes: PlainRecord[]): OfferDraft {
  const chosen = recordsOf(variant.variationValues)[0] ?? {};
  const options = attributes.map(({ id, name, values }) => {
    const code = chosen[textOf(id)];
    const label = recordsOf(values).find(({ value }) => value === code)?.name;
    return [textOf(name ?? id), textOf(label ?? code)] as const;
  });
  return {
    row: NO_ROW,
    id: textOf(variant.productId),
    sku: textOf(variant.productId),
    price: exactPriceOf(variant.price),
    inStock: variant.orderable !== false,
    options: Object.fromEntries(options),
  };
}

function categoryPathOf({ primaryCategory, primaryCategoryId }: PlainRecord): string[] {
  const leaf = recordsOf(primaryCategory)[0];
  if (!leaf) return [textOf(primaryCategoryId)];
  const ancestors = recordsOf(leaf.parentCategoryTree).filter(({ id }) => id !== leaf.id);
  return [...ancestors, leaf].map(({ name }) => textOf(name));
}

function toDraft(product: PlainRecord): ProductDraft {
  const { set, bundle, variant } = recordsOf(product.type)[0] ?? {};
  const { orderable, ats, backorderable, preorderable } = recordsOf(product.inventory)[0] ?? {};
  const quantity = quantityOf(ats) ?? ENDLESS_STOCK;
  const groups = recordsOf(product.imageGroups);
  const images = groups.find(({ viewType }) => viewType === 'large') ?? groups[0];
  const attributes = recordsOf(product.variationAttributes);
  return {
    row: NO_ROW,
    skip: set || bundle ? 'It is a product set or a bundle.' : undefined,
    id: textOf(product.id),
    sku: textOf(product.id),
    name: textOf(product.name),
    description: textOf(product.longDescription) || textOf(product.shortDescription),
    categoryPath: categoryPathOf(product),
    imageUrl: textOf(valueAt(images, 'images.0.link')),
    metadata: { brand: textOf(product.brand) },
    price: exactPriceOf(product.price),
    inStock: orderable !== false,
    stockQuantity: quantity >= ENDLESS_STOCK || backorderable || preorderable ? undefined : quantity,
    // A variant that is listed by itself also lists its siblings.
    variants: variant ? [] : recordsOf(product.variants).map((each) => readVariant(each, attributes)),
  };
}

/** B2C Commerce, through the Shopper APIs as a guest: it sees what the storefront shows. */
export function salesforce(
  config: PlatformConfig<'salesforce'>,
  context: ApiContext,
): Platform<PagePosition> {
  const { organizationId, siteId, locale, pageSize } = config;
  const url = new URL(config.url).origin;
  const path = (api: string, resource: string): string =>
    `/${api}/v1/organizations/${organizationId}/${resource}`;
  const tokenUrl = url + path('shopper/auth', 'oauth2/token');
  const auth = tokenAuth(context, () =>
    grantToken(context, { tokenUrl, credentialsIn: 'header', fields: { channel_id: siteId } }),
  );
  const client = createClient(context, { url, auth });

  async function list(target: string, key: string, query: Query): Promise<CountedPage> {
    const { json } = await client(target, { query: { siteId, locale, ...query } });
    const total = countOf(valueAt(json, 'total'), 'total');
    // An empty list is left out of the reply.
    return { records: total > Number(query.offset ?? 0) ? listAt(json, key) : [], total };
  }

  function products(productIds: string[]): Promise<ProductDraft[]> {
    return gather(chunks(productIds, IDS_PER_REQUEST), async (some) => {
      // A comma or percent sign in an id is encoded twice.
      const ids = some.map((id) => id.replace(/[%,]/g, encodeURIComponent)).join();
      const expand = 'availability,prices,images,variations,primary_category';
      const { records } = await list(path('product/shopper-products', 'products'), 'data', { ids, expand });
      for (const { currency, price } of records)
        if (currency && price) checkCurrency(textOf(currency), context.merchant);
      return records.map(toDraft);
    });
  }

  return {
    products,
    async page(position = START) {
      const query = { refine: 'cgid=root', expand: 'none', limit: pageSize, offset: position.offset };
      const { records, total } = await list(path('search/shopper-search', 'product-search'), 'hits', query);
      checkNotCutShort({ records, total }, position.offset);
      const drafts = await products(records.map(({ productId }) => textOf(productId)));
      return { drafts, next: nextPosition(position, pageSize, total) };
    },
  };
}
