import type { VNode } from 'preact';
import type { Bill } from '../../functions/pricing/bill';
import { dotted, formatDays, formatMoney } from '../shop/format';
import { currencyOf, type Quote, type Shop } from '../shop/state';

export type Money = (minor: number) => string;

export const moneyIn =
  ({ state }: Shop, currency = currencyOf(state)): Money =>
  (minor) =>
    formatMoney(minor, currency, state.locale);

export type Row = [label: string, value: VNode | string | false | undefined];

/** Leaves out the rows that have no value. */
export function Rows({ rows }: { rows: Row[] }): VNode {
  return (
    <dl class="list">
      {rows.map(
        ([label, value]) =>
          value && (
            <div class="spread">
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

interface DeliveryProps {
  option: Quote['fulfillmentOptions'][number];
  money: Money;
  /** Of the cart, where there is one. */
  subtotal?: number;
}

export function Delivery({ option, money, subtotal }: DeliveryProps): VNode {
  const { label, fee, freeAbove = 0, deliveryDays, someAreasOnly, feeMayChange } = option;
  const whenFree = subtotal
    ? `Free with ${money(freeAbove - subtotal)} more`
    : `Free from ${money(freeAbove)}`;
  return (
    <span class="spread">
      <span>
        {label}
        <small>
          {dotted(
            formatDays(deliveryDays),
            someAreasOnly && 'Some areas only',
            feeMayChange && 'Fee varies by address or weight',
            fee > 0 && freeAbove > 0 && whenFree,
          )}
        </small>
      </span>
      <b class="amount">{fee ? money(fee) : 'Free'}</b>
    </span>
  );
}

export function Totals({ shop, bill }: { shop: Shop; bill: Bill }): VNode {
  const money = moneyIn(shop, bill.currency);
  const { subtotal, shipping, tax, taxIncluded, total, fulfillment, discount, discountCode, shippingWaived } =
    bill;
  return (
    <div class="totals">
      <Rows
        rows={[
          ['Subtotal', money(subtotal)],
          [dotted('Discount', discountCode), Boolean(discount) && `−${money(discount ?? 0)}`],
          [
            dotted(fulfillment.label, formatDays(fulfillment.deliveryDays)),
            shipping
              ? money(shipping)
              : shippingWaived
                ? `Free with ${discountCode} (was ${money(shippingWaived)})`
                : 'Free',
          ],
          ['Tax', tax > 0 && !taxIncluded && money(tax)],
          ['Total', money(total)],
        ]}
      />
      {tax > 0 && taxIncluded && <small>Includes {money(tax)} tax</small>}
    </div>
  );
}

/** What is being bought, to read rather than to change. */
export function Summary({ shop, bill }: { shop: Shop; bill: Bill }): VNode {
  const money = moneyIn(shop, bill.currency);
  return (
    <section class="panel stack" aria-label="Order summary">
      <ul class="list summary">
        {bill.lines.map(({ name, variantName, quantity, lineTotal }) => (
          <li class="spread">
            <span>
              <bdi>{name}</bdi>
              <small>{dotted(variantName, `Qty ${quantity}`)}</small>
            </span>
            <span class="amount">{money(lineTotal)}</span>
          </li>
        ))}
      </ul>
      <Totals shop={shop} bill={bill} />
    </section>
  );
}
