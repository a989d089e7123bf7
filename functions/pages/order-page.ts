import type { Merchant } from '../merchants/merchant';
import { type Order, paymentsKept, refundTotal } from '../orders/order';
import { isoTime } from '../platform/clock';
import type { HttpResponse } from '../platform/http';
import { formatMoney } from '../platform/money';
import { billTable } from './bill';
import { pageResponse } from './document';
import { html, type Markup } from './html';
import { type Notice, noticeMarkup, ORDER_NOTICES, PAID_TWICE } from './notices';
import type { PageStatus } from './page-status';
import { sellerFooter, sellerHeader } from './seller';

export interface OrderView {
  merchant: Merchant;
  order: Order;
  status: PageStatus;
  /** Where the button leads, if there is to be one. */
  button?: { href: string; label: string };
  /** The page's own path, while it should look out for PayU's answer. */
  watchPath?: string;
}

function localTime(time: number, { timeZone }: Merchant): Markup {
  const text = new Date(time).toLocaleString('en-IN', {
    timeZone,
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  return html`<time datetime="${isoTime(time)}">${text}</time>`;
}

function action({ merchant, order, status, button, watchPath }: OrderView): Markup {
  const { paidAt, payuId, refundedAmount, expiresAt, bill } = order;
  const note = (content: Markup): Markup => html`<p class="note">${content}</p>`;
  const queued = refundTotal(order, ['requested', 'pending']);
  const queuedNote =
    queued > 0 && note(html`A refund of ${formatMoney(queued, bill.currency)} is on its way.`);
  if (button) {
    return html`<a class="button" href="${button.href}" rel="nofollow">${button.label}</a>
      ${note(html`The link expires on ${localTime(expiresAt, merchant)}`)}`;
  }
  if (paidAt !== undefined) {
    return html`${note(html`Received on ${localTime(paidAt, merchant)}<br />PayU reference ${payuId}`)}
    ${refundedAmount > 0 && note(html`${formatMoney(refundedAmount, bill.currency)} has been refunded.`)}
    ${queuedNote}`;
  }
  return html`${watchPath && html`<a class="button quiet" href="${watchPath}">Check again</a>`}
  ${status === 'expired' && note(html`It expired on ${localTime(expiresAt, merchant)}`)} ${queuedNote}`;
}

/** On this link, or on it and an earlier link of the same checkout. */
function isPaidTwice(order: Order): boolean {
  const payments = paymentsKept(order).length;
  return payments > 1 || (payments > 0 && order.events.some(({ reason }) => reason === 'second_paid_order'));
}

export function orderPage(view: OrderView): HttpResponse {
  const { merchant, order, status, watchPath } = view;
  const notice = status === 'paid' && isPaidTwice(order) ? PAID_TWICE : ORDER_NOTICES[status];
  const body = html`${sellerHeader(merchant)}
    <main>
      <section class="state">
        <div id="state" role="status" data-watch="${watchPath}">${noticeMarkup(notice)}</div>
        <div id="action">${action(view)}</div>
      </section>
      <section>
        <h2>Order ${order.invoiceNumber}</h2>
        ${order.payu.environment === 'sandbox' && html`<p class="note">A test order: no real money moves.</p>`}
        ${billTable(order.bill)}
      </section>
    </main>
    ${sellerFooter(merchant)}`;
  const title = `${notice.heading} · ${merchant.name}`;
  return pageResponse(200, { title, body, logoUrl: merchant.logoUrl, isWatched: watchPath !== undefined });
}

/** For when there is no order to show. */
export function noticePage(statusCode: number, notice: Notice): HttpResponse {
  const body = html`<main><section class="state">${noticeMarkup(notice)}</section></main>`;
  return pageResponse(statusCode, { title: notice.heading, body });
}
