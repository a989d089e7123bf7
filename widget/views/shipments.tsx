import type { VNode } from 'preact';
import { Link } from '../parts/buttons';
import { Rows } from '../parts/money';
import { dotted, formatTime } from '../shop/format';
import type { Shop, Tracking } from '../shop/state';

export function Shipments({ shop, tracking }: { shop: Shop; tracking: Tracking }): VNode {
  return (
    <>
      {tracking.shipments.map(({ carrier, trackingNumber, trackingUrl, lines, shippedAt, deliveredAt }) => (
        <section class="panel list">
          <Rows
            rows={[
              [carrier, <b class="copy">{trackingNumber ?? 'No tracking number'}</b>],
              [
                deliveredAt ? 'Delivered' : 'Shipped',
                formatTime(deliveredAt ?? shippedAt, shop.state.locale),
              ],
            ]}
          />
          {lines.map(({ line, quantity }) => {
            const { name, variantName } = tracking.lines[line - 1] ?? {};
            return <small dir="auto">{`${quantity} × ${dotted(name, variantName)}`}</small>;
          })}
          {trackingUrl && (
            <Link shop={shop} url={trackingUrl}>
              {`Track with ${carrier}`}
            </Link>
          )}
        </section>
      ))}
    </>
  );
}
