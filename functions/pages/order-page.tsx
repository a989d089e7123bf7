import type { VNode } from 'preact';
import { sendsBuyerEmails } from '../merchants/config/notifications';
import type { Merchant } from '../merchants/merchant';
import { type Order, paymentsKept, refundTotal } from '../orders/order';
import { fulfillmentStatus, isBeingRefundedInFull, needsShipping } from '../orders/shipments';
import type { HttpResponse } from '../platform/http';
import { formatMoney } from '../platform/money';
import { BillTable } from './bill';
import { buyerPage } from './document';
import { FindOrdersForm } from './find-orders-form';
import { localTime } from './local-time';
import {
  FULFILLMENT_NOTICES,
  type Notice,
  NoticeView,
  ORDER_NOTICES,
  PAID_TWICE,
  REFUNDING,
} from './notices';
import type { PageStatus } from './page-status';
import { WATCH_SCRIPT } from './poll-script';
import { Shipments } from './shipments';

export interface OrderView {
  merchant: Merchant;
  order: Order;
  status: PageStatus;
  /** Where the button leads, if there is to be one. */
  button?: { href: string; label: string };
  /** The page's own path, while it should look out for PayU's answer. */
  watchPath?: string;
}

function Action({ merchant, order, status, button, watchPath }: OrderView): VNode {
  const { paidAt, payuId, refundedAmount, expiresAt, bill } = order;
  if (button) {
    return (
      <>
        <a class="button" href={button.href} rel="nofollow">
          {button.label}
        </a>
        <p class="note">The link expires on {localTime(expiresAt, merchant)}</p>
      </>
    );
  }
  const queued = refundTotal(order, ['requested', 'pending']);
  return (
    <>
      {paidAt !== undefined && (
        <p class="note">
          Received on {localTime(paidAt, merchant)}
          <br />
          PayU reference {payuId}
        </p>
      )}
      {watchPath && (
        <a class="button quiet" href={watchPath}>
          Check again
        </a>
      )}
      {status === 'expired' && <p class="note">It expired on {localTime(expiresAt, merchant)}</p>}
      {paidAt !== undefined && refundedAmount > 0 && (
        <p class="note">{formatMoney(refundedAmount, bill.currency)} has been refunded.</p>
      )}
      {queued > 0 && <p class="note">A refund of {formatMoney(queued, bill.currency)} is on its way.</p>}
    </>
  );
}

/** On this link, or on it and an earlier link of the same checkout. */
function isPaidTwice(order: Order): boolean {
  const payments = paymentsKept(order).length;
  return payments > 1 || (payments > 0 && order.events.some(({ reason }) => reason === 'second_paid_order'));
}

export function orderNotice(order: Order, status: PageStatus): Notice {
  if (status !== 'paid') return ORDER_NOTICES[status];
  if (isPaidTwice(order)) return PAID_TWICE;
  return isBeingRefundedInFull(order) ? REFUNDING : FULFILLMENT_NOTICES[fulfillmentStatus(order)];
}

export const TEST_ORDER = <p class="note">A test order: no real money moves.</p>;

export function orderPage(view: OrderView): HttpResponse {
  const { merchant, order, status, watchPath } = view;
  const notice = orderNotice(order, status);
  const main = (
    <>
      <section class="state">
        <div id="state" role="status" data-watch={watchPath}>
          <NoticeView {...notice} />
        </div>
        <div id="action">
          <Action {...view} />
        </div>
      </section>
      {(needsShipping(order) || order.shipments?.[0]) && <Shipments merchant={merchant} order={order} />}
      <section>
        <h2>Order {order.invoiceNumber}</h2>
        {order.taxInvoiceNumber && <p class="note">Tax invoice {order.taxInvoiceNumber}</p>}
        {order.payu.environment === 'sandbox' && TEST_ORDER}
        <BillTable bill={order.bill} />
      </section>
      {order.paidAt !== undefined && sendsBuyerEmails(merchant) && (
        <section>
          <details>
            <summary>Looking for another order?</summary>
            <FindOrdersForm merchant={merchant} />
          </details>
        </section>
      )}
    </>
  );
  const watching = watchPath ? { script: WATCH_SCRIPT, allow: { 'connect-src': ["'self'"] } } : {};
  return buyerPage(200, { merchant, title: notice.heading, main, ...watching });
}
