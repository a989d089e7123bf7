import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { EventBody } from '../../../functions/orders/event';
import { formatMoney } from '../../../functions/platform/money';

const POLL_MS = 2000;

/** `merchant check` sends an event that is about no order. */
type Received = EventBody | { id: string; type: 'webhook.test' };

/** Newest first, and each once, though delivery may repeat. */
function useEvents(merchantKey: string): Received[] {
  const [events, setEvents] = useState<Received[]>([]);
  useEffect(() => {
    async function read(): Promise<void> {
      const reply = await fetch(`/local/events?${new URLSearchParams({ merchantKey })}`);
      const received = (await reply.json()) as Received[];
      setEvents([...new Map(received.map((event) => [event.id, event])).values()].reverse());
    }
    // While the stack is stopped, the last list stays.
    const poll = (): void => void read().catch(() => undefined);
    const timer = setInterval(poll, POLL_MS);
    poll();
    return () => clearInterval(timer);
  }, [merchantKey]);
  return events;
}

const joined = (parts: (string | undefined)[], separator: string): string =>
  parts.filter(Boolean).join(separator);

function headline({ type, data }: EventBody): string {
  const money = (minor: number): string => formatMoney(minor, data.currency);
  if (type === 'order.refunded') return `${money(data.refundedAmount)} of ${money(data.amount)}`;
  return joined([money(data.capturedAmount ?? data.amount), data.reason], ' · ');
}

function OrderEvent({ event }: { event: Received }): JSX.Element {
  if (event.type === 'webhook.test') {
    return (
      <li>
        <h3>
          <code>{event.type}</code>
        </h3>
      </li>
    );
  }
  const { invoiceNumber, lines, buyer } = event.data;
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
      <details>
        <summary>Webhook body</summary>
        <pre>{JSON.stringify(event, null, 2)}</pre>
      </details>
    </li>
  );
}

export function MerchantPane({ merchantKey }: { merchantKey: string }): JSX.Element {
  const events = useEvents(merchantKey);
  return (
    <section class="pane merchant" aria-labelledby="merchant-title">
      <h2 id="merchant-title">What the merchant receives</h2>
      <p class="hint" role="status">
        {events.length > 0
          ? 'Sent to the merchant’s own server by signed webhook, and never to the model.'
          : 'No orders yet. Once you pay, yours arrives here with the delivery details.'}
      </p>
      {events.length > 0 && (
        <ol tabIndex={0} aria-label="Order events, newest first">
          {events.map((event) => (
            <OrderEvent key={event.id} event={event} />
          ))}
        </ol>
      )}
    </section>
  );
}
