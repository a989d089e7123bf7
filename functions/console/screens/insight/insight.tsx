import type { VNode } from 'preact';
import { catalogCategories } from '../../../admin/catalog-categories';
import { type Insight, readInsight } from '../../../admin/insight/overview';
import { addSynonym, removeSynonym } from '../../../admin/insight/synonyms';
import { INSIGHT_DAYS } from '../../../insight/counters';
import { MAX_SYNONYM_LENGTH } from '../../../merchants/config/catalog';
import { formatMoney } from '../../../platform/money';
import { counted } from '../../../platform/counted';
import { formatCount, formatShortDay } from '../../format';
import { Card, Empty, Tabs } from '../../parts/blocks';
import { Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, get, type Page, post, type Redirect, type Route } from '../../route';
import { allowPictures, ProductRow } from '../catalog/parts';
import { CATALOG_STYLE } from '../catalog/style';
import { Chart } from './chart';

const PATH = '/console/insight';
const PERIODS = [INSIGHT_DAYS, 7];

const STYLE = `${CATALOG_STYLE}
.chart { display: block; width: 100%; height: 3.5rem; margin: .5rem 0 .25rem; fill: var(--action); }
.chart .none { fill: var(--line); }
.missed { padding: .75rem 1rem; }
.days { font-size: .8125rem; overflow-wrap: normal; }
.days tr > * + * { padding-left: .375rem; }
.synonyms { justify-content: start; flex-wrap: wrap; gap: .375rem; }
.synonyms button { overflow-wrap: anywhere; }`;

function Days({ days, currency }: Pick<Insight, 'days'> & { currency: string }): VNode {
  const measures = [
    { name: 'searches', label: 'Searches', format: formatCount },
    { name: 'checkouts', label: 'Checkouts', format: formatCount },
    { name: 'paidOrders', label: 'Paid orders', format: formatCount },
    { name: 'sales', label: 'Sales', format: (value: number): string => formatMoney(value, currency) },
  ] as const;
  return (
    <>
      <div class="stats">
        {measures.map(({ name, label, format }) => (
          <Chart
            label={label}
            format={format}
            points={days.map((each) => ({ day: each.day, value: each[name] }))}
          />
        ))}
      </div>
      <details>
        <summary>The numbers for each day. Sales are before refunds.</summary>
        <table class="days">
          <thead>
            <tr>
              <th>Day</th>
              {measures.map(({ label }) => (
                <th class="end">{label.replace('Paid orders', 'Paid')}</th>
              ))}
            </tr>
          </thead>
          {days.toReversed().map((each) => (
            <tr>
              <th scope="row">{formatShortDay(each.day)}</th>
              {measures.map(({ name, format }) => (
                <td class="end">{format(each[name])}</td>
              ))}
            </tr>
          ))}
        </table>
      </details>
    </>
  );
}

function Missed({ missed, days, names }: Pick<Insight, 'missed'> & { days: number; names: string[] }): VNode {
  if (missed.length === 0)
    return <Empty title="None so far">When a shopper’s words match no product, they are listed here.</Empty>;
  return (
    <>
      <p class="soft">
        If you sell it under another name, pick or type that name, and the next shopper will find it.
      </p>
      <datalist id="names">
        {[...new Set(names)].map((name) => name.length <= MAX_SYNONYM_LENGTH && <option value={name} />)}
      </datalist>
      <ul class="rows">
        {missed.map(({ text, count }) => (
          <li class="missed">
            <Form action={`${PATH}/synonyms`} hidden={{ text, days }} class="search">
              <Field
                name={`meaning of ${text}`}
                label={
                  <>
                    <b>“{text}”</b> <span class="soft">{counted(count, 'time')}</span>
                  </>
                }
                placeholder="Your name for it"
                list="names"
                maxLength={MAX_SYNONYM_LENGTH}
                required
              />
              <button>Add synonym</button>
            </Form>
          </li>
        ))}
      </ul>
    </>
  );
}

function Synonyms({ groups }: { groups: string[][] }): VNode {
  return (
    <details>
      <summary>Your synonyms ({groups.length})</summary>
      <ul class="rows">
        {groups.map(([first, ...others]) => (
          <li>
            <Form action={`${PATH}/synonyms/remove`} hidden={{ first }} class="row synonyms">
              <b>{first}</b>
              {others.map((phrase) => (
                <button name="phrase" value={phrase} aria-label={`Remove ${phrase}`}>
                  {phrase} ✕
                </button>
              ))}
            </Form>
          </li>
        ))}
      </ul>
    </details>
  );
}

const periodOf = ({ query, form }: ConsoleRequest): number =>
  PERIODS.find((days) => String(days) === (field(form, 'days') ?? query.get('days'))) ?? INSIGHT_DAYS;

async function insight(request: ConsoleRequest): Promise<Page> {
  const { currency, catalog } = request.admin.merchant;
  const period = periodOf(request);
  const [{ days, bestSellers, missed }, categories] = await Promise.all([
    readInsight(request.admin, period),
    catalogCategories(request.admin),
  ]);
  const names = [...bestSellers.map(({ name }) => name), ...categories];
  const tabs = PERIODS.map((each) => ({
    href: `${PATH}?days=${each}`,
    label: `Last ${each} days`,
    isCurrent: each === period,
  }));
  const body = (
    <>
      <Tabs label="Period" tabs={tabs} />
      <Days days={days} currency={currency} />
      <div class="columns">
        <Card title="Searches that found nothing">
          <Missed missed={missed} days={period} names={names} />
          {catalog.synonyms.length > 0 && <Synonyms groups={catalog.synonyms} />}
        </Card>
        <Card title="Best sellers">
          {bestSellers.length > 0 ? (
            <ol class="rows">
              {bestSellers.map((product) => (
                <ProductRow product={product} about={<small>{formatCount(product.units)} sold</small>} />
              ))}
            </ol>
          ) : (
            <Empty title="No sales yet">The products that sell most will be listed here.</Empty>
          )}
        </Card>
      </div>
    </>
  );
  return { title: 'Insight', body, style: STYLE, allow: allowPictures(bestSellers) };
}

async function add(request: ConsoleRequest): Promise<Redirect> {
  const text = field(request.form, 'text') ?? '';
  const meaning = field(request.form, `meaning of ${text}`) ?? '';
  await addSynonym(request.admin, text, meaning);
  const notice = `Within a minute, a search for “${text}” will find “${meaning}”.`;
  return { redirect: `${PATH}?days=${periodOf(request)}`, notice };
}

async function remove({ admin, form }: ConsoleRequest): Promise<Redirect> {
  await removeSynonym(admin, field(form, 'first') ?? '', field(form, 'phrase') ?? '');
  return { redirect: PATH, notice: 'The synonym is removed.' };
}

export const INSIGHT_ROUTES: Route[] = [
  get(PATH, 'owner', insight),
  post(`${PATH}/synonyms`, 'owner', add, insight),
  post(`${PATH}/synonyms/remove`, 'owner', remove, insight),
];
