import type { VNode } from 'preact';
import { catalogCategories } from '../../admin/catalog-categories';
import { addDiscount, type DiscountSummary, endDiscount, listDiscounts } from '../../admin/discounts';
import type { DiscountStatus } from '../../discounts/store';
import { InputError } from '../../platform/errors';
import { formatMoney } from '../../platform/money';
import { counted } from '../../platform/counted';
import { formatDay, parseAmount, parseCount } from '../format';
import { Badge, Card, Empty, Pager, type Tone } from '../parts/blocks';
import { AmountField, Check, Confirm, Field, Form, TextArea } from '../parts/form';
import {
  type ConsoleRequest,
  field,
  get,
  type Page,
  post,
  type Redirect,
  type Route,
  withQuery,
} from '../route';

const PATH = '/console/discounts';
const PAGE_SIZE = 25;

const STATUSES: Record<DiscountStatus, [words: string, tone: Tone]> = {
  active: ['Active', 'good'],
  scheduled: ['Starts later', 'wait'],
  used_up: ['Used up', 'plain'],
  expired: ['Expired', 'plain'],
  ended: ['Ended', 'plain'],
  other_currency: ['In another currency', 'bad'],
};

function describe(discount: DiscountSummary): string {
  const {
    percent,
    amount,
    maxAmount,
    minimumOrder,
    categories = [],
    productIds,
    startsOn,
    endsOn,
  } = discount;
  const money = (minor: number): string => formatMoney(minor, discount.currency);
  const only = [...categories, ...(productIds ? [counted(productIds.length, 'chosen product')] : [])];
  return [
    percent ? `${percent}% off` : amount ? `${money(amount)} off` : 'Free delivery',
    maxAmount && `up to ${money(maxAmount)}`,
    minimumOrder && `on orders of ${money(minimumOrder)} or more`,
    only.length > 0 && `only ${only.join(', ')}`,
    discount.oncePerBuyer && 'once for each buyer',
    startsOn && `from ${formatDay(startsOn)}`,
    endsOn && `until ${formatDay(endsOn)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function Row({ discount }: { discount: DiscountSummary }): VNode {
  const { code, status, used, held, maxUses, createdAt } = discount;
  const [words, tone] = STATUSES[status];
  return (
    <li class="row wrap">
      <div>
        <b>{code}</b> <Badge tone={tone}>{words}</Badge>
        <p>{describe(discount)}</p>
        <small>
          {maxUses ? `Used ${used} of ${counted(maxUses, 'time')}` : `Used ${counted(used, 'time')}`}
          {held > 0 && `, and ${held} more waiting for payment`}
        </small>
      </div>
      {status !== 'ended' && (
        <Confirm
          label={`End ${code}`}
          action={`${PATH}/end`}
          hidden={{ code, createdAt }}
          button="End this code"
        >
          Buyers who are already paying still get it.
        </Confirm>
      )}
    </li>
  );
}

async function discountsPage({ admin, query }: ConsoleRequest): Promise<Page> {
  const after = field(query, 'after');
  const found = await listDiscounts(admin, { limit: PAGE_SIZE + 1, after });
  const discounts = found.slice(0, PAGE_SIZE);
  const next = found.length > PAGE_SIZE ? withQuery(PATH, { after: discounts.at(-1)?.code }) : undefined;
  const body = (
    <Card>
      {discounts.length > 0 ? (
        <ul class="rows">
          {discounts.map((discount) => (
            <Row discount={discount} />
          ))}
        </ul>
      ) : (
        <Empty title="No codes yet">Make a code, such as WELCOME10, that buyers can use as they order.</Empty>
      )}
    </Card>
  );
  const actions = (
    <a class="button primary" href={`${PATH}/new`}>
      New code
    </a>
  );
  return { title: 'Discounts', actions, body: [body, <Pager first={after && PATH} next={next} />] };
}

/** Shows only the fields of the chosen kind of discount. */
const STYLE = `
form:not(:has([value=percent]:checked)) .if-percent, form:not(:has([value=amount]:checked)) .if-amount { display: none; }`;

async function newPage({ admin, form }: ConsoleRequest): Promise<Page> {
  const { currency } = admin.merchant;
  const categories = await catalogCategories(admin);
  const body = (
    <Form action={PATH} class="narrow">
      <Card>
        <Field
          label="Code"
          name="code"
          hint="What buyers type, such as DIWALI20."
          autocapitalize="characters"
          required
        />
        <fieldset>
          <legend>What it gives</legend>
          <Check type="radio" name="kind" value="percent" label="A percentage off" checked />
          <Check type="radio" name="kind" value="amount" label="An amount off" />
          <Check type="radio" name="kind" value="delivery" label="Free delivery" />
        </fieldset>
        <div class="fields if-percent">
          <Field label="Percentage" name="percent" inputmode="decimal" />
          <AmountField label="Largest discount" name="maxAmount" currency={currency} hint="Optional." />
        </div>
        <div class="fields if-amount">
          <AmountField label="Amount" name="amount" currency={currency} />
        </div>
      </Card>
      <Card title="Limits, if you want any">
        <div class="fields">
          <AmountField label="Smallest order" name="minimumOrder" currency={currency} />
          <Field label="Total uses" name="maxUses" inputmode="numeric" />
        </div>
        <div class="fields">
          <Field label="First day" name="startsOn" type="date" />
          <Field label="Last day" name="endsOn" type="date" />
        </div>
        <Check label="Once for each buyer" name="oncePerBuyer" />
        <details open={Boolean(field(form, 'categories') ?? field(form, 'productIds'))}>
          <summary>Only some products</summary>
          <div class="stack">
            {categories.length > 0 && (
              <fieldset>
                <legend>Categories</legend>
                {categories.map((name) => (
                  <Check label={name} name="categories" value={name} />
                ))}
              </fieldset>
            )}
            <TextArea
              label="Product IDs"
              name="productIds"
              hint="One on each line, from the ID column of your products."
            />
          </div>
        </details>
      </Card>
      <button class="primary">Make the code</button>
    </Form>
  );
  return { title: 'New code', back: { href: PATH, label: 'Discounts' }, style: STYLE, body };
}

async function add({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const amount = (name: string, label: string): number | undefined =>
    parseAmount(field(form, name), admin.merchant.currency, label);
  const kind = field(form, 'kind') ?? 'percent';
  const value = field(form, kind);
  if (kind !== 'delivery' && !value) throw new InputError('Say how much the code takes off.');
  const made = await addDiscount(admin, {
    code: field(form, 'code'),
    ...(kind === 'percent' && {
      percent: Number(value?.replace(/%$/, '')),
      maxAmount: amount('maxAmount', 'Largest discount'),
    }),
    ...(kind === 'amount' && { amount: amount('amount', 'Amount') }),
    ...(kind === 'delivery' && { freeDelivery: true }),
    minimumOrder: amount('minimumOrder', 'Smallest order'),
    maxUses: parseCount(field(form, 'maxUses'), 'Total uses'),
    startsOn: field(form, 'startsOn'),
    endsOn: field(form, 'endsOn'),
    oncePerBuyer: form.has('oncePerBuyer') || undefined,
    categories: form.has('categories') ? form.getAll('categories') : undefined,
    productIds: field(form, 'productIds')?.split(/\s*\n\s*/),
  });
  return { redirect: PATH, notice: `${made.code} is saved.` };
}

async function end({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const { code } = await endDiscount(admin, field(form, 'code') ?? '', field(form, 'createdAt'));
  return { redirect: PATH, notice: `${code} has ended.` };
}

export const DISCOUNT_ROUTES: Route[] = [
  get(PATH, 'owner', discountsPage),
  get(`${PATH}/new`, 'owner', newPage),
  post(PATH, 'owner', add, newPage),
  post(`${PATH}/end`, 'owner', end, discountsPage),
];
