import type { VNode } from 'preact';
import { requireDocument } from '../../../admin/orders/invoice';
import { redeliverOrder } from '../../../admin/orders/redeliver';
import { resolveOrder } from '../../../admin/orders/resolve';
import { showOrder } from '../../../admin/orders/show';
import { attentionReasons } from '../../../admin/orders/summary';
import type { BuyerDetails } from '../../../buyers/details';
import { ATTENTION } from '../../../orders/attention';
import { failedDeliveries } from '../../../orders/lists';
import { type DestinationName, documentDueAt, type Order } from '../../../orders/order';
import { needsShipping } from '../../../orders/shipments';
import { formatMoney } from '../../../platform/money';
import { download } from '../../download';
import { formatTime, parseCount } from '../../format';
import { Banner, Card } from '../../parts/blocks';
import { Form } from '../../parts/form';
import { type ConsoleRequest, field, mayUse, type Page, type Redirect } from '../../route';
import { addressLines, Lines, OrderBadges } from './parts';
import { Payments, refundablePayments } from './payments';
import { ShipCard, Shipments } from './ship';
import { ALL_ORDERS, lineName, orderPath } from './words';

const NOT_DELIVERED: Partial<Record<string, string>> = {
  webhook: 'Your own system has not accepted this order’s latest news.',
  store: 'Your online store has not accepted this order’s latest news.',
  buyer_email: 'An email to the buyer could not be sent.',
  merchant_email: 'An email to you about this order could not be sent.',
} satisfies Partial<Record<DestinationName, string>>;

function Attention({ order, isOwner }: { order: Order; isOwner: boolean }): VNode | null {
  const reasons = [...new Set(attentionReasons(order))];
  const failed = [...new Set(failedDeliveries(order).map(({ destination }) => destination))];
  if (reasons.length + failed.length === 0) return null;
  return (
    <Banner tone="bad">
      {reasons.map((reason) => (
        <p>
          {ATTENTION[reason].what} <b>{ATTENTION[reason].remedy}</b>
        </p>
      ))}
      {failed.map((destination) => (
        <p>{NOT_DELIVERED[destination]}</p>
      ))}
      {isOwner && (
        <div class="actions">
          {failed.length > 0 && (
            <Form action={orderPath(order, '/resend')}>
              <button>Send again</button>
            </Form>
          )}
          <Form action={orderPath(order, '/resolve')} hidden={{ events: order.events.length }}>
            <button>Mark as dealt with</button>
          </Form>
        </div>
      )}
    </Banner>
  );
}

function Items({ order: { bill } }: { order: Order }): VNode {
  const money = (amount: number): string => formatMoney(amount, bill.currency);
  const row = (label: string, amount: string, note?: string | false, kind?: string): VNode => (
    <tr class={kind}>
      <th scope="row">
        <bdi>{label}</bdi>
        {note && <small>{note}</small>}
      </th>
      <td class="end">{amount}</td>
    </tr>
  );
  const { discount = 0, tax, taxIncluded } = bill;
  return (
    <Card title="Items">
      <table>
        {bill.lines.map((line) => {
          const note = [`${line.quantity} × ${money(line.unitPrice)}`, line.sku].filter(Boolean).join(' · ');
          return row(lineName(line), money(line.lineTotal), note);
        })}
        {discount > 0 && row('Discount', `−${money(discount)}`, bill.discountCode, 'soft')}
        {row(
          bill.fulfillment.label,
          bill.shipping === 0 ? 'Free' : money(bill.shipping),
          Boolean(bill.shippingWaived) && bill.discountCode,
          'soft',
        )}
        {tax > 0 && !taxIncluded && row('Tax', money(tax), false, 'soft')}
        {row('Total', money(bill.total), tax > 0 && taxIncluded && `Includes ${money(tax)} tax`, 'total')}
      </table>
    </Card>
  );
}

function Buyer({ buyer }: { buyer?: BuyerDetails | null }): VNode {
  if (!buyer) {
    return (
      <Card title="Buyer">
        <p class="soft">
          {buyer === null
            ? 'The buyer’s details have been deleted. They are kept only for a limited time.'
            : 'You will see who it is once they pay.'}
        </p>
      </Card>
    );
  }
  const lines = addressLines(buyer);
  const copy = (
    <button type="button" data-copy={[...lines, buyer.phone].join('\n')}>
      Copy address
    </button>
  );
  return (
    <Card title="Buyer" action={copy}>
      <Lines lines={lines} />
      <div class="contacts">
        <a href={`tel:${buyer.phone.replace(/[^+\d]/g, '')}`}>{buyer.phone}</a>
        <a href={`mailto:${buyer.email.split('@').map(encodeURIComponent).join('@')}`}>{buyer.email}</a>
      </div>
      {buyer.gstin && <p>GSTIN {buyer.gstin}</p>}
    </Card>
  );
}

function Documents({ order }: { order: Order }): VNode | null {
  const { taxInvoiceNumber, credits = [] } = order;
  const isDue = documentDueAt(order) !== undefined;
  if (!taxInvoiceNumber && !isDue) return null;
  return (
    <Card title="Invoices">
      {taxInvoiceNumber && <a href={orderPath(order, '/invoice')}>Invoice {taxInvoiceNumber}</a>}
      {credits.map(
        ({ creditNoteNumber }, index) =>
          creditNoteNumber && (
            <a href={orderPath(order, `/invoice?creditNote=${index + 1}`)}>Credit note {creditNoteNumber}</a>
          ),
      )}
      {isDue && <p class="soft">One is being prepared. Reload in a minute.</p>}
    </Card>
  );
}

export async function orderPage({ admin, user, params, path }: ConsoleRequest): Promise<Page> {
  const { order, buyer } = await showOrder(admin, params.id ?? '', { withBuyer: true });
  const isOwner = mayUse(user, 'owner');
  const actions = (
    <>
      {(needsShipping(order) || order.shipments) && (
        <a class="button" href={orderPath(order, '/slip')}>
          Packing slip
        </a>
      )}
      {isOwner && refundablePayments(order).length > 0 && (
        <a class="button" href={orderPath(order, '/refund')}>
          Refund
        </a>
      )}
    </>
  );
  const body = (
    <>
      <p class="soft">
        Placed on {formatTime(admin.merchant, order.createdAt)}
        {order.storeOrder && ` · ${order.storeOrder.name} in your store`}
      </p>
      <Attention order={order} isOwner={isOwner} />
      <div class="columns">
        <div class="stack">
          <Items order={order} />
          {needsShipping(order) && <ShipCard order={order} />}
          <Shipments admin={admin} order={order} path={path} />
        </div>
        <div class="stack">
          <Buyer buyer={buyer} />
          <Payments admin={admin} order={order} isOwner={isOwner} />
          <Documents order={order} />
        </div>
      </div>
    </>
  );
  const badges = <OrderBadges admin={admin} order={order} />;
  return { title: `Order ${order.invoiceNumber}`, back: ALL_ORDERS, badges, actions, body };
}

export async function invoice({ admin, params, query }: ConsoleRequest): Promise<Response> {
  const document = await requireDocument(admin, params.id ?? '', field(query, 'creditNote'));
  const { renderPdf } = await import('../../../invoices/pdf/render');
  return download(document.number, 'pdf', await renderPdf(document));
}

export async function resolve({ admin, params, form }: ConsoleRequest): Promise<Redirect> {
  const order = await resolveOrder(admin, params.id ?? '', parseCount(field(form, 'events'), 'Events'));
  const isRetrying = failedDeliveries(order).length > 0;
  const notice = isRetrying
    ? 'Noted. What could not be sent is still being retried.'
    : 'Marked as dealt with.';
  return { redirect: orderPath(order), notice };
}

export async function resend({ admin, params: { id = '' } }: ConsoleRequest): Promise<Redirect> {
  await redeliverOrder(admin, id);
  return { redirect: orderPath({ invoiceNumber: id }), notice: 'It is being sent again.' };
}
