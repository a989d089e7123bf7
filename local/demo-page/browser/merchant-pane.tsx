import type { JSX } from 'preact';
import type { EventBody } from '../../../functions/orders/event';
import { formatMoney } from '../../../functions/platform/money';
import type { ShopChoice } from '../addresses';
import { usePolledList } from './polled-list';
import { ShipForm } from './ship-form';

/** `merchant check` sends an event that is about no order. */
type Received = EventBody | { id: string; type: 'webhook.test' };

/** Newest first, and each once, though delivery may repeat. */
function useEvents(merchantKey: string): Received[] {
  const received = usePolledList<Received>('/local/events', { merchantKey });
  return [...new Map(received.map((event) => [event.id, event])).values()].reverse();
}

const joined = (parts: (string | undefined)[], separator: string): string =>
  parts.filter(Boolean).join(separator);

function headline({ type, data }: EventBody): string {
  const money = (minor: number): string => formatMoney(minor, data.currency);
  if (type === 'order.refunded') return `${money(data.refundedAmount)} of ${money(data.amount)}`;
  if (type === 'order.shipped') return data.shipments[(data.shipment ?? 1) - 1]?.carrier ?? '';
  return joined([money(data.capturedAmount ?? data.amount), data.reason], ' · ');
}

/** The latest event about each order that has something left to ship. */
function toShip(events: Received[]): Received[] {
  const aboutOrders = events.filter((event) => event.type !== 'webhook.test');
  return aboutOrders.filter(
    ({ data }) =>
      data.status === 'paid' &&
      !['shipped', 'delivered'].includes(data.fulfillmentStatus) &&
      !aboutOrders.some(
        (other) => other.data.invoiceNumber === data.invoiceNumber && other.data.sequence > data.sequence,
      ),
  );
}

function OrderEvent({ event, canShip }: { event: Received; canShip: boolean }): JSX.Element {
  if (event.type === 'webhook.test') {
    return (
      <li>
        <h3>
          <code>{event.type}</code>
        </h3>
      </li>
    );
  }
  const { merchantKey, invoiceNumber, lines, buyer } = event.data;
  const { line1, line2, city, state, postalCode } = buyer?.address ?? {};
  return (
    <li>
      <h3>
        <code>{event.type}</code> {headline(event)} · {invoiceNumber}
      </h3>
      <p>
        {lines.map((line) => `${line.quantity} × ${joined([line.name, line.variantName], ', ')}`).join('; ')}
      </p>
      {buyer && (
        <p class="hint">
          {joined([joined([buyer.firstName, buyer.lastName], ' '), buyer.email, buyer.phone], ' · ')}
          <br />
          {joined([line1, line2, city, state, postalCode], ', ')}
        </p>
      )}
      {canShip && <ShipForm merchantKey={merchantKey} invoiceNumber={invoiceNumber} />}
      <details>
        <summary>Webhook body</summary>
        <pre>{JSON.stringify(event, null, 2)}</pre>
      </details>
    </li>
  );
}

export function MerchantPane({ shop: { merchantKey, consoleUser } }: { shop: ShopChoice }): JSX.Element {
  const events = useEvents(merchantKey);
  const shippable = toShip(events);
  return (
    <section class="pane merchant" aria-labelledby="merchant-title">
      <h2 id="merchant-title">What the merchant receives</h2>
      <p class="hint" role="status">
        {events.length > 0
          ? 'Sent to the merchant’s own server by signed webhook, and never to the model.'
          : 'No orders yet. Once you pay, yours arrives here with the delivery details.'}
      </p>
      {consoleUser && (
        <p class="hint">
          <a href={`/console?${new URLSearchParams({ merchantKey })}`} target="_blank">
            Open the console
          </a>{' '}
          and sign in as {consoleUser}.
        </p>
      )}
      {events.length > 0 && (
        <ol tabIndex={0} aria-label="Order events, newest first">
          {events.map((event) => (
            <OrderEvent key={event.id} event={event} canShip={shippable.includes(event)} />
          ))}
        </ol>
      )}
    </section>
  );
}
