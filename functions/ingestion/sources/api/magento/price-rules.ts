// REST knows nothing of catalog price rules. The storefront's GraphQL gives the price that a guest pays.
import type { PlatformConfig } from '../../../../merchants/config/api-source';
import { InputError } from '../../../../platform/errors';
import type { PlainRecord } from '../../../../platform/json';
import { minorDigits } from '../../../../platform/money';
import { type ApiContext, createClient } from '../../../../stores/client';
import type { OfferDraft, ProductDraft } from '../../../mapping/draft';
import { recordsOf, textOf } from '../../../mapping/values';
import { valueAt } from '../replies';

const PRICES = 'sku price_range { minimum_price { regular_price { value } final_price { value } } }';
const QUERY = `query Prices($skus: [String], $count: Int) {
  products(filter: { sku: { in: $skus } }, pageSize: $count) {
    items { ${PRICES} ... on ConfigurableProduct { variants { product { ${PRICES} } } } }
  }
}`;

/** The storefront may show prices with tax or in another currency, so only the share that is taken off is used. */
function applyRule(offer: OfferDraft, shown: PlainRecord | undefined, digits: number): void {
  const amount = (name: string): number => Number(valueAt(shown, `price_range.minimum_price.${name}.value`));
  const share = amount('final_price') / amount('regular_price');
  if (!(share < 1)) return;
  const price = Number((Number(offer.price) * share).toFixed(digits));
  if (price === 0) offer.skip ??= 'A catalog price rule makes its price zero.';
  // The special price itself keeps its dates. The margin is for rounding.
  if (Math.abs(price - Number(offer.salePrice)) <= price / 1000) return;
  Object.assign(offer, { salePrice: price, saleStartsAt: '', saleEndsAt: '' });
}

export function priceRuleReader(
  { url, storeView, priceRules = true }: PlatformConfig<'magento'>,
  context: ApiContext,
): (drafts: ProductDraft[]) => Promise<ProductDraft[]> {
  const client = createClient(context, { url, auth: { sign: () => ({ store: storeView }) } });
  return async (drafts) => {
    const skus = drafts.flatMap(({ id, skip }) => (id && !skip ? id : []));
    if (!priceRules || skus.length === 0) return drafts;
    const body = { query: QUERY, variables: { skus, count: skus.length } };
    const { json } = await client('/graphql', { body, allow: [400, 401, 403, 404, 405] });
    const items = valueAt(json, 'data.products.items');
    if (!Array.isArray(items))
      throw new InputError(
        'Magento gave no prices at /graphql, which catalog price rules need. Open that route, or set "priceRules" to false if the store has none.',
      );
    const shown = recordsOf(items).flatMap((item) => [
      item,
      ...recordsOf(item.variants).flatMap(({ product }) => recordsOf(product)),
    ]);
    const bySku = new Map(shown.map((item) => [textOf(item.sku), item]));
    for (const offer of drafts.flatMap((draft) => (draft.variants?.length ? draft.variants : [draft])))
      applyRule(offer, bySku.get(offer.sku ?? ''), minorDigits(context.merchant.currency));
    return drafts;
  };
}
