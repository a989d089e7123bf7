import type { ComponentChildren, VNode } from 'preact';
import type { Listed, PlannedChanges, ShownProduct } from '../../../ingestion/preview/record';
import { counted } from '../../../platform/counted';
import { formatCount } from '../../format';
import { Card, Stat } from '../../parts/blocks';
import { jumpText, priceRange, ProductRow } from './parts';
import { causeOf } from './plain-words';

function stockText({ units, inStock }: ShownProduct): string {
  return inStock ? (units === undefined ? 'in stock' : `${formatCount(units)} in stock`) : 'out of stock';
}

function differences(before: ShownProduct, after: ShownProduct, currency: string): string[] {
  const [from = [], to = []] = [before, after].map((product) => [
    priceRange(product.price, product.highestPrice, currency),
    stockText(product),
    product.variantCount > 0 ? counted(product.variantCount, 'variant') : 'no variants',
    product.name,
  ]);
  const found = from.flatMap((text, at) => (text === to[at] ? [] : `Was ${text}, now ${to[at]}`));
  if (before.imageUrl !== after.imageUrl) found.push(after.imageUrl ? 'New picture' : 'Picture removed');
  return found.length > 0 ? found : ['Its description, variants or other details change'];
}

function firstOf({ count, first }: Listed<unknown>): VNode | false {
  return (
    count > first.length && (
      <small>
        The first {first.length} of {formatCount(count)}
      </small>
    )
  );
}

interface ListProps<Item> {
  title: string;
  note?: string;
  list: Listed<Item>;
  children: (item: Item) => ComponentChildren;
}

function List<Item>({ title, note, list: { count, first }, children }: ListProps<Item>): VNode | null {
  if (count === 0) return null;
  return (
    <Card title={title} action={firstOf({ count, first })}>
      {note && <p class="soft">{note}</p>}
      <ul class="rows">{first.map(children)}</ul>
    </Card>
  );
}

export function productsIn({ added, changed, removed, priceJumps }: PlannedChanges): ShownProduct[] {
  const others = [
    ...changed.first.map(({ after }) => after),
    ...priceJumps.first.map(({ product }) => product),
  ];
  return [...added.first, ...removed.first, ...others];
}

export function Totals({
  changes: { added, changed, removed, skipped, unchanged },
}: {
  changes: PlannedChanges;
}): VNode {
  const totals = { New: added.count, Changed: changed.count, Unchanged: unchanged, Removed: removed.count };
  return (
    <div class="stats totals">
      {Object.entries({ ...totals, Skipped: skipped.count }).map(([label, count]) => (
        <Stat label={label} value={formatCount(count)} />
      ))}
    </div>
  );
}

export function Skipped({ changes: { skipped } }: { changes: PlannedChanges }): VNode {
  const rowsByCause = new Map<string, string[]>();
  for (const { row, id, reason } of skipped.first) {
    const cause = causeOf(reason);
    rowsByCause.set(cause, [...(rowsByCause.get(cause) ?? []), id ? `${row} (${id})` : String(row)]);
  }
  if (skipped.count === 0) return <></>;
  return (
    <Card title="Skipped" action={firstOf(skipped)}>
      <p class="soft">These will not be on sale.</p>
      <ul class="rows">
        {[...rowsByCause].map(([cause, rows]) => (
          <li class="row">
            <div>
              {cause}
              <small>
                {rows.length > 1 ? 'Rows' : 'Row'} {rows.join(', ')}
              </small>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function ChangedProducts({ changes, currency }: { changes: PlannedChanges; currency: string }): VNode {
  const row = (product: ShownProduct, notes: string[]): VNode => (
    <ProductRow
      product={product}
      about={notes.map((note) => (
        <small>{note}</small>
      ))}
      end={priceRange(product.price, product.highestPrice, currency)}
    />
  );
  const plainRow = (product: ShownProduct): VNode => {
    const variants = product.variantCount > 0 ? `${counted(product.variantCount, 'variant')}, ` : '';
    return row(product, [(variants + stockText(product)).replace(/^./, (first) => first.toUpperCase())]);
  };
  return (
    <>
      <List
        title="Big price changes"
        note="In case of a slip, these go off sale until you confirm their prices, just after publishing."
        list={changes.priceJumps}
      >
        {(jump) => row(jump.product, [jumpText(jump, currency)])}
      </List>
      <List
        title="Removed"
        note="These go off sale, since the file skips them or does not list them."
        list={changes.removed}
      >
        {plainRow}
      </List>
      <List title="Changed" list={changes.changed}>
        {({ before, after }) => row(after, differences(before, after, currency))}
      </List>
      <List title="New" list={changes.added}>
        {plainRow}
      </List>
    </>
  );
}
