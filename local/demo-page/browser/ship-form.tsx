import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CARRIERS } from '../../../functions/orders/carriers';
import { SHIP_PATH } from '../addresses';

export function ShipForm(order: { merchantKey: string; invoiceNumber: string }): JSX.Element {
  const [carrier, setCarrier] = useState('Delhivery');
  const [trackingNumber, setTrackingNumber] = useState('1234567890');
  const [outcome, setOutcome] = useState('');

  async function ship(event: Event): Promise<void> {
    event.preventDefault();
    const { merchantKey, invoiceNumber } = order;
    const body = new URLSearchParams({ merchantKey, invoiceNumber, carrier, trackingNumber });
    const reply = await fetch(SHIP_PATH, { method: 'POST', body }).catch(() => undefined);
    setOutcome(reply?.ok ? 'Shipped.' : ((await reply?.text()) ?? 'The stack did not answer.'));
  }

  return (
    <form class="ship" onSubmit={(event) => void ship(event)}>
      <select
        aria-label="Carrier"
        value={carrier}
        onChange={({ currentTarget }) => setCarrier(currentTarget.value)}
      >
        {CARRIERS.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <input
        aria-label="Tracking number"
        required
        value={trackingNumber}
        onInput={({ currentTarget }) => setTrackingNumber(currentTarget.value)}
      />
      <button class="primary">Ship</button>
      <p role="status">{outcome}</p>
    </form>
  );
}
