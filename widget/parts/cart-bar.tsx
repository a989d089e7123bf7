import type { VNode } from 'preact';
import { countOf } from '../shop/cart';
import { plural } from '../shop/format';
import { showOrder } from '../shop/order';
import { go, type Shop } from '../shop/state';
import { Button } from './buttons';
import { Notice } from './messages';

/** The way back to an order. */
export function LastOrder({ shop }: { shop: Shop }): VNode | null {
  const { invoiceNumber, lastPaid } = shop.state.basket;
  return invoiceNumber || lastPaid ? (
    <p class="panel spread">
      {invoiceNumber ? 'A payment is open.' : 'Your last order was paid.'}
      <Button kind="link" onPress={() => showOrder(shop)}>
        See order
      </Button>
    </p>
  ) : null;
}

/** `quiet` leaves out the button, where another on the screen is the likelier next step. */
export function CartBar({ shop, quiet }: { shop: Shop; quiet?: boolean }): VNode {
  const { basket, notice } = shop.state;
  const count = countOf(basket.items);
  return (
    <>
      <p class="unseen" role="status">
        {plural(count, 'item')} in the cart
      </p>
      {(notice || (count > 0 && !quiet)) && (
        <div class="list bar">
          <Notice>{notice}</Notice>
          <Button onPress={() => go(shop, { name: 'cart' })}>View cart · {plural(count, 'item')}</Button>
        </div>
      )}
    </>
  );
}
