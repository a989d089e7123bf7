import type { VNode } from 'preact';
import type { AdminContext } from '../../../admin/context';
import { shipOrder } from '../../../admin/orders/ship';
import { CARRIERS } from '../../../orders/carriers';
import type { Order, Shipment } from '../../../orders/order';
import { shippingChanges } from '../../../orders/ship';
import { shipmentData, unshippedLines } from '../../../orders/shipments';
import { sum } from '../../../platform/collections';
import { InputError } from '../../../platform/errors';
import { formatTime, parseCount } from '../../format';
import { Badge, Card } from '../../parts/blocks';
import { Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, type Redirect } from '../../route';
import { Quantities, readQuantities } from './parts';
import { itemsText, orderPath } from './words';

export function CarrierList(): VNode {
  return (
    <datalist id="carriers">
      {CARRIERS.map((carrier) => (
        <option value={carrier} />
      ))}
    </datalist>
  );
}

function TrackingFields({ carrier, trackingNumber, trackingUrl }: Partial<Shipment>): VNode {
  return (
    <>
      <div class="fields">
        <Field label="Courier" name="carrier" list="carriers" value={carrier} maxLength={80} required />
        <Field label="Tracking number" name="trackingNumber" value={trackingNumber} maxLength={80} />
      </div>
      <details open={Boolean(trackingUrl)}>
        <summary>Another courier, or your own delivery?</summary>
        <Field
          label="Tracking link"
          name="trackingUrl"
          type="url"
          value={trackingUrl}
          hint="Couriers in the list need no link. If you deliver it yourself, type any name as the courier and leave the rest empty."
        />
      </details>
    </>
  );
}

export function ShipCard({ order }: { order: Order }): VNode {
  const lines = unshippedLines(order);
  return (
    <Card title="Ship">
      <Form action={orderPath(order, '/ship')} hidden={{ seen: shippingChanges(order) }}>
        {sum(lines.map(({ quantity }) => quantity)) > 1 ? (
          <fieldset>
            <legend>In this parcel</legend>
            <Quantities order={order} lines={lines} valueOf={(_, most) => most} />
          </fieldset>
        ) : (
          <p>
            {itemsText(order, lines)}
            {lines.map(({ index }) => (
              <input type="hidden" name={`line${index + 1}`} value={1} />
            ))}
          </p>
        )}
        <TrackingFields />
        <button class="primary">Mark as shipped</button>
      </Form>
    </Card>
  );
}

interface ShipmentsProps {
  admin: AdminContext;
  order: Order;
  /** The request's. A correction that was refused stays open. */
  path: string;
}

export function Shipments({ admin: { merchant }, order, path }: ShipmentsProps): VNode {
  const links = shipmentData(order).map(({ trackingUrl }) => trackingUrl);
  const seen = shippingChanges(order);
  const cards = order.shipments?.map((shipment, index) => {
    const { carrier, trackingNumber, lines, shippedAt, deliveredAt } = shipment;
    const action = orderPath(order, `/parcels/${index + 1}`);
    const badge = <Badge tone="good">{deliveredAt ? 'Delivered' : 'Shipped'}</Badge>;
    return (
      <Card title={`Parcel ${index + 1}`} action={badge}>
        <div>
          {carrier}{' '}
          {links[index] ? (
            <a href={links[index]} target="_blank" rel="noreferrer">
              {trackingNumber ?? 'Track'}
            </a>
          ) : (
            trackingNumber
          )}
          <small>{itemsText(order, lines)}</small>
          <small>Shipped on {formatTime(merchant, shippedAt)}</small>
          {deliveredAt && <small>Delivered on {formatTime(merchant, deliveredAt)}</small>}
        </div>
        {!deliveredAt && (
          <Form action={`${action}/delivered`} hidden={{ seen, carrier, trackingNumber }}>
            <button>Mark as delivered</button>
          </Form>
        )}
        <details open={path === action}>
          <summary>Correct the tracking</summary>
          <Form action={action} hidden={{ seen }}>
            <TrackingFields {...shipment} />
            <button>Save tracking</button>
          </Form>
        </details>
      </Card>
    );
  });
  return (
    <>
      {cards}
      <CarrierList />
    </>
  );
}

function readTracking(form: FormData): Partial<Shipment> {
  return {
    carrier: field(form, 'carrier'),
    trackingNumber: field(form, 'trackingNumber'),
    trackingUrl: field(form, 'trackingUrl'),
  };
}

const seenIn = (form: FormData): number => parseCount(field(form, 'seen'), 'Changes') ?? 0;

export async function ship({ admin, params, form }: ConsoleRequest): Promise<Redirect> {
  const [tracking, lines, seen] = [readTracking(form), readQuantities(form), seenIn(form)];
  if (lines.length === 0) throw new InputError('Put at least one item in the parcel.');
  // Only a reference tells apart two parcels that have no tracking number.
  const reference = tracking.trackingNumber ? undefined : `console ${seen}`;
  const { order, repeat } = await shipOrder(admin, params.id ?? '', { ...tracking, lines, reference }, seen);
  return {
    redirect: orderPath(order),
    notice: repeat ? 'That parcel was already recorded.' : 'Marked as shipped.',
  };
}

export async function changeParcel({ admin, params, form, path }: ConsoleRequest): Promise<Redirect> {
  const delivered = path.endsWith('/delivered');
  const request = { ...readTracking(form), corrects: Number(params.parcel), delivered };
  const { order } = await shipOrder(admin, params.id ?? '', request, seenIn(form));
  return { redirect: orderPath(order), notice: delivered ? 'Marked as delivered.' : 'Tracking saved.' };
}
