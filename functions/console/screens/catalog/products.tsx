import type { VNode } from 'preact';
import type { AdminContext } from '../../../admin/context';
import { confirmShrink, heldPricesProblem, latestRun } from '../../../admin/held-changes';
import { listProducts, type StockedProduct, type StockLevel } from '../../../admin/products';
import { recountStock } from '../../../admin/recount';
import { latestPreview } from '../../../admin/uploads/status';
import { MAX_QUERY_LENGTH } from '../../../catalog/search/query';
import { isPushed } from '../../../merchants/config/catalog-capabilities';
import { sum } from '../../../platform/collections';
import { formatMoney } from '../../../platform/money';
import { counted } from '../../../platform/counted';
import { formatCount, formatTime } from '../../format';
import { Badge, Banner, Card, Empty } from '../../parts/blocks';
import { Field, Form } from '../../parts/form';
import {
  type ConsoleRequest,
  field,
  get,
  type Page,
  post,
  type Redirect,
  type Route,
  withQuery,
} from '../../route';
import { allowPictures, CATALOG_PATH, HELD_PATH, priceRange, ProductRow, UPLOAD_PATH } from './parts';
import { causeOf } from './plain-words';
import { CATALOG_STYLE } from './style';

const MAX_VARIANTS_SHOWN = 100;
const RECOUNT_PATH = `${CATALOG_PATH}/recount`;
const SHRINK_PATH = `${CATALOG_PATH}/shrink`;

function Levels({ levels }: { levels: StockLevel[] }): VNode {
  if (levels.length === 0) return <small>Stock is not counted</small>;
  const total = (name: keyof StockLevel): VNode => (
    <b>{formatCount(sum(levels.map((level) => level[name])))}</b>
  );
  return (
    <div class="levels">
      <span>{total('onHand')} on hand</span> <span>{total('held')} held</span>{' '}
      <span>{total('sold')} sold</span>
    </div>
  );
}

function Row({ product, levels }: StockedProduct): VNode {
  const { id, name, price, variants, currency, inStock } = product;
  const all = [...levels.values()];
  const isSoldOut =
    !inStock || (all.length >= Math.max(variants.length, 1) && all.every(({ onHand }) => onHand <= 0));
  const end = (
    <>
      <div>{priceRange(price, Math.max(price, ...variants.map((variant) => variant.price)), currency)}</div>
      {isSoldOut && <Badge tone="bad">Out of stock</Badge>}
    </>
  );
  return (
    <ProductRow product={product} about={(inStock || all.length > 0) && <Levels levels={all} />} end={end}>
      {variants.length > 0 && (
        <details>
          <summary>{counted(variants.length, 'variant')}</summary>
          <table>
            {variants.slice(0, MAX_VARIANTS_SHOWN).map((variant) => {
              const level = levels.get(variant.id);
              return (
                <tr>
                  <th scope="row">
                    {variant.name}
                    {level ? <Levels levels={[level]} /> : !variant.inStock && <small>Out of stock</small>}
                  </th>
                  <td class="end">{formatMoney(variant.price, currency)}</td>
                </tr>
              );
            })}
          </table>
          {variants.length > MAX_VARIANTS_SHOWN && <small>These are the first {MAX_VARIANTS_SHOWN}.</small>}
        </details>
      )}
      {all.some(({ sold }) => sold > 0) && (
        <details>
          <summary>Does your count already allow for these sales?</summary>
          <Form action={RECOUNT_PATH} hidden={{ productId: id }}>
            <button>
              Yes, I have {sum(all.map(({ onHand, sold }) => onHand + sold))} on hand
              <span class="unseen"> of {name}</span>
            </button>
          </Form>
        </details>
      )}
    </ProductRow>
  );
}

/** What waits for the owner, or went wrong. */
async function notices(admin: AdminContext): Promise<VNode> {
  const [held, run, preview] = await Promise.all([
    heldPricesProblem(admin),
    latestRun(admin),
    latestPreview(admin),
  ]);
  const isPending =
    preview && preview.step !== 'published' && preview.step !== 'refused' && preview.id > (run?.runId ?? '');
  return (
    <>
      {isPending && (
        <Banner tone="plain">
          {preview.fileName} is not published yet.
          <a href={`${UPLOAD_PATH}/${preview.id}`}>See its preview</a>
        </Banner>
      )}
      {run?.outcome === 'running' && (
        <Banner tone="plain">Your catalog is being updated. Reload to see the changes.</Banner>
      )}
      {run?.outcome === 'failed' && (
        <Banner tone="bad">
          The update of {formatTime(admin.merchant, run.startedAt)} failed. {causeOf(run.error ?? '')}
        </Banner>
      )}
      {run?.outcome === 'held' && (
        <Banner tone="wait">
          {causeOf(run.error ?? '')}
          <Form action={SHRINK_PATH} hidden={{ runId: run.runId }}>
            <button>That is right: take them off sale</button>
          </Form>
        </Banner>
      )}
      {held && (
        <Banner tone="wait">
          {held}
          <a href={HELD_PATH}>Check the new prices</a>
        </Banner>
      )}
    </>
  );
}

const STOCK_HELP = (
  <Card title="About stock">
    <p class="soft">
      Held units wait for a shopper’s payment. Sold units are taken off your count until your product list
      brings a new one, and what is left is on hand.
    </p>
    <details>
      <summary>Do all your counts already allow for every sale?</summary>
      <Form action={RECOUNT_PATH}>
        <p>If you have restocked to the same numbers, say so, and no sale so far is taken off them.</p>
        <button>Yes, all my counts are current</button>
      </Form>
    </details>
  </Card>
);

async function catalog({ admin, query }: ConsoleRequest): Promise<Page> {
  const { merchant } = admin;
  const q = query.get('q')?.trim() || undefined;
  const page = Number(/^[1-9]\d{0,5}$/.exec(query.get('page') ?? '')?.[0] ?? 1);
  const [{ summary, products, hasMore, correctedQuery }, banners] = await Promise.all([
    listProducts(admin, { searchQuery: q, page: page - 1 }),
    notices(admin),
  ]);
  const canUpload = isPushed(merchant.catalog.source);
  const pageLink = (to: number, text: string): VNode => (
    <a class="button" href={withQuery(CATALOG_PATH, { q, page: String(to) })}>
      {text}
    </a>
  );
  const list = summary?.productCount ? (
    <>
      <p class="soft">
        {counted(summary.productCount, 'product')},{' '}
        {canUpload ? 'last published' : 'last fetched from your own system'} on{' '}
        {formatTime(merchant, summary.lastSyncedAt)}.
      </p>
      <form method="get" action={CATALOG_PATH} class="search" role="search">
        <Field type="search" name="q" label="Find by name or SKU" value={q} maxLength={MAX_QUERY_LENGTH} />
        <button>Find</button>
      </form>
      {correctedQuery && <p class="soft">Showing results for “{correctedQuery}”.</p>}
      <Card>
        {products.length > 0 ? (
          <ul class="rows">{products.map(Row)}</ul>
        ) : (
          <Empty title={q && page === 1 ? `Nothing matches “${q}”` : 'No more products'}>
            <a href={CATALOG_PATH}>See all products</a>
          </Empty>
        )}
      </Card>
      {(page > 1 || hasMore) && (
        <nav class="actions" aria-label="Pages">
          {page > 1 && pageLink(page - 1, 'Previous')}
          {hasMore && pageLink(page + 1, 'Next')}
        </nav>
      )}
      {products.some(({ levels }) => levels.size > 0) && STOCK_HELP}
    </>
  ) : (
    <Card>
      <Empty title="No products on sale yet">
        {canUpload
          ? 'Upload the product list that you already have, from Excel or from your online store.'
          : 'They will be here once they have been fetched from your own system.'}
      </Empty>
    </Card>
  );
  const actions = canUpload && (
    <a class="button primary" href={UPLOAD_PATH}>
      Upload a file
    </a>
  );
  const allow = allowPictures(products.map(({ product }) => product));
  return { title: 'Catalog', actions, body: [banners, list], style: CATALOG_STYLE, allow };
}

async function recount({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const productId = form.get('productId');
  const { restored } = await recountStock(admin, typeof productId === 'string' ? [productId] : []);
  const units = sum(restored.map((product) => product.units));
  const notice =
    units > 0
      ? `${counted(units, 'sold unit')} no longer taken off your counts.`
      : 'No sales were being taken off.';
  return { redirect: CATALOG_PATH, notice };
}

async function shrink({ admin, form }: ConsoleRequest): Promise<Redirect> {
  await confirmShrink(admin, field(form, 'runId') ?? '');
  return { redirect: CATALOG_PATH, notice: 'Confirmed. Your catalog will be updated in a moment.' };
}

export const PRODUCT_ROUTES: Route[] = [
  get(CATALOG_PATH, 'owner', catalog),
  post(RECOUNT_PATH, 'owner', recount, catalog),
  post(SHRINK_PATH, 'owner', shrink, catalog),
];
