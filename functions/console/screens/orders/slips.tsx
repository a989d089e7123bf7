import type { VNode } from 'preact';
import { listOrders } from '../../../admin/orders/list';
import { type OrderDetails, showOrder } from '../../../admin/orders/show';
import type { Merchant } from '../../../merchants/merchant';
import { ATTENTION } from '../../../orders/attention';
import { unrefundedLines } from '../../../orders/refund-lines';
import { needsShipping, unshippedLines } from '../../../orders/shipments';
import { InputError } from '../../../platform/errors';
import { formatTime } from '../../format';
import { Banner, Card, Empty, Pager } from '../../parts/blocks';
import { type ConsoleRequest, field, type Page, withQuery } from '../../route';
import { PAGE_SIZE } from './list';
import { addressLines, Lines } from './parts';
import { backTo, lineName } from './words';

const STYLE = `
.slip { gap: 1.25rem; }
.slip address { font-size: 1.0625rem; }
.slip tbody > tr > * { border-bottom: 1px solid var(--line); }
@media print {
  main { display: block; }
  .slip { border: 0; }
  .slip + .slip { break-before: page; }
}`;

const PRINT = (
  <button type="button" class="primary" data-print>
    Print
  </button>
);

/** It lists what is still to be sent or, once all has gone, what was sent. */
function Slip({ merchant, order, summary, buyer }: OrderDetails & { merchant: Merchant }): VNode {
  const { bill, invoiceNumber, paidAt = 0 } = order;
  const lines = needsShipping(order) ? unshippedLines(order) : unrefundedLines(order);
  return (
    <section class="card slip">
      <header>
        <h2>{merchant.name}</h2>
        <div>
          <b>Order {invoiceNumber}</b>
          <small>
            {order.payu.environment === 'sandbox' ? 'Test payment' : 'Paid'} on {formatTime(merchant, paidAt)}
          </small>
        </div>
      </header>
      {summary.attention.map((reason) => (
        <Banner tone="bad">{`${ATTENTION[reason].what} ${ATTENTION[reason].remedy}`}</Banner>
      ))}
      <div>
        <small>Send by {bill.fulfillment.label} to</small>
        <Lines
          lines={buyer ? [...addressLines(buyer), buyer.phone] : ['The buyer’s details have been deleted.']}
        />
      </div>
      <table>
        <thead>
          <tr>
            <th>Item</th>
            <th class="end">Quantity</th>
          </tr>
        </thead>
        <tbody>
          {lines.map(({ index, quantity }) => (
            <tr>
              <td>
                <bdi>{lineName(bill.lines[index])}</bdi>
                <small>{bill.lines[index]?.sku}</small>
              </td>
              <td class="end">
                <b>{quantity}</b>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <small>Thank you for your order. Questions? {Object.values(merchant.support).join(' · ')}</small>
    </section>
  );
}

export async function slipPage({ admin, params }: ConsoleRequest): Promise<Page> {
  const details = await showOrder(admin, params.id ?? '', { withBuyer: true });
  const { order } = details;
  if (!needsShipping(order) && !order.shipments)
    throw new InputError('This order is unpaid or refunded, so there is nothing to pack.');
  const body = <Slip merchant={admin.merchant} {...details} />;
  return { title: 'Packing slip', back: backTo(order), actions: PRINT, style: STYLE, body };
}

export async function slipsPage({ admin, query, path }: ConsoleRequest): Promise<Page> {
  const cursor = field(query, 'cursor');
  const { orders, nextCursor } = await listOrders(admin, {
    list: 'toPack',
    oldestFirst: true,
    limit: PAGE_SIZE,
    cursor,
  });
  const all = await Promise.all(
    orders.map(({ invoiceNumber }) => showOrder(admin, invoiceNumber, { withBuyer: true })),
  );
  const page = { title: 'Packing slips', back: { href: '/console', label: 'Today' }, style: STYLE };
  if (all.length === 0) {
    const body = (
      <Card>
        <Empty title="Nothing to pack">Every paid order has been shipped.</Empty>
      </Card>
    );
    return { ...page, body };
  }
  const body = (
    <>
      {all.map((details) => (
        <Slip merchant={admin.merchant} {...details} />
      ))}
      <Pager first={cursor && path} next={nextCursor && withQuery(path, { cursor: nextCursor })} />
    </>
  );
  return { ...page, actions: PRINT, body };
}
