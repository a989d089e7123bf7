import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ToolFailure } from '../../functions/mcp/widget-contract';
import { Button } from '../parts/buttons';
import { Hint, Notice, Outcome, Skeleton, Trouble } from '../parts/messages';
import { moneyIn, Rows, Summary } from '../parts/money';
import { Recipient } from '../parts/recipient';
import { Contact, Policy } from '../parts/seller';
import { formatTime } from '../shop/format';
import { backToCart, cancelOrder, checkOrder, isUnsettled, sendToPay } from '../shop/order';
import { watchOrder } from '../shop/polling';
import { changeCart, go, type Order, type OrderScreen, type Shop } from '../shop/state';
import { stageOf, STAGES } from './order-stages';
import { BrowseButton } from './outcomes';
import { Shipments } from './shipments';

/** Only informs. Whether the link has expired is the server's to say, as this device's clock may be wrong. */
function Countdown({ until }: { until: string }): VNode | null {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.floor((Date.parse(until) - now) / 1000);
  const minutes = Math.floor(seconds / 60);
  const left =
    minutes < 100
      ? `${minutes}:${String(seconds % 60).padStart(2, '0')}`
      : `${Math.round(minutes / 60)} hours`;
  return seconds > 0 ? (
    <Hint icon="clock">
      Link expires in <b role="timer">{left}</b>
    </Hint>
  ) : null;
}

interface Props {
  shop: Shop;
  screen: OrderScreen;
}

function PayActions({ shop, screen, order, isFresh }: Props & { order: Order; isFresh: boolean }): VNode {
  const { payUrl = '', expiresAt = '', attempt, amount, currency } = order;
  return (
    <>
      <Button disabled={!isFresh} onPress={() => sendToPay(shop, payUrl)}>
        {attempt ? 'Try again ·' : 'Pay'} {moneyIn(shop, currency)(amount)}
      </Button>
      <Countdown until={expiresAt} />
      <Button kind="link" onPress={() => cancelOrder(shop, screen)}>
        Cancel payment
      </Button>
    </>
  );
}

export function OrderView({ shop, screen }: Props): VNode {
  const { invoiceNumber, wasEditing, repeated } = screen;
  const { order, basket, checkout, info, notice, sentToPayAt, locale } = shop.state;
  const [last, setLast] = useState<{ failure?: ToolFailure; resting: boolean }>();
  const [restarts, setRestarts] = useState(0);
  const restart = (): void => setRestarts(restarts + 1);
  useEffect(
    () =>
      watchOrder({
        check: () => checkOrder(shop, screen),
        onChecked: setLast,
        eager: Boolean(sentToPayAt),
      }),
    [sentToPayAt, restarts, basket.invoiceNumber],
  );

  if (order?.invoiceNumber !== invoiceNumber) {
    return last?.failure ? <Trouble text={last.failure.message} retry={restart} /> : <Skeleton />;
  }
  const {
    bill,
    amount,
    currency,
    paidAt,
    payuId,
    refundedAmount,
    pendingRefundAmount,
    paidTwice,
    paidToEarlierAddress,
    tracking,
  } = order;
  const stage = stageOf(order);
  const money = moneyIn(shop, currency);
  const isPayable = stage === 'payable' || stage === 'failed';
  const isDead = stage === 'expired' || stage === 'cancelled' || stage === 'wrong_amount_refunded';
  const isKept = order.status === 'paid' && stage !== 'checking' && stage !== 'refunding';
  const { linked } = basket;
  const linkedRef = linked?.invoiceNumber === invoiceNumber ? linked.buyerRef : undefined;
  // Anyone with the checkout's id can make a link to another address, and the buyer must not be led to pay it.
  const isOwn = screen.isOwn || linkedRef || (checkout?.invoiceNumber === invoiceNumber && checkout.payUrl);
  function orderAgain(): void {
    changeCart(shop, { items: repeated });
    go(shop, { name: 'cart' });
  }
  const isStalled = isUnsettled(order) && (last?.resting || last?.failure);
  return (
    <div class="columns">
      <Outcome {...STAGES[stage]}>
        <Notice>
          {notice ?? (isStalled && 'This may be out of date. If you have paid, do not pay again.')}
        </Notice>
        <Notice>
          {paidTwice && 'You were charged twice. The seller has been asked to refund one payment.'}
        </Notice>
        <Notice>
          {isKept &&
            (wasEditing || paidToEarlierAddress) &&
            'It was paid before your details changed, so it goes to the earlier address. Contact the seller to change that.'}
        </Notice>
        {repeated && (
          <Button kind="link" onPress={orderAgain}>
            Buy these items again
          </Button>
        )}
        {isPayable && isOwn && (
          <PayActions shop={shop} screen={screen} order={order} isFresh={Boolean(last ?? sentToPayAt)} />
        )}
        {isStalled && (
          <Button kind="secondary" onPress={restart}>
            Check again
          </Button>
        )}
        {(isDead || (isPayable && !isOwn)) && (
          <Button onPress={() => backToCart(shop, screen)}>
            {stage === 'expired' ? 'Get a new link' : 'Back to cart'}
          </Button>
        )}
        {paidAt && !isUnsettled(order) && <BrowseButton shop={shop} label="Keep shopping" />}
      </Outcome>
      <div class="stack">
        {tracking && <Shipments shop={shop} tracking={tracking} />}
        <Rows
          rows={[
            ['Order number', <b class="copy">{invoiceNumber}</b>],
            ['Total', !bill && money(amount)],
            ['Paid on', paidAt && formatTime(paidAt, locale)],
            ['PayU reference', payuId],
            ['Tax invoice', tracking?.taxInvoiceNumber],
            ['Refunded', refundedAmount ? money(refundedAmount) : undefined],
            ['Refund on its way', pendingRefundAmount ? money(pendingRefundAmount) : undefined],
          ]}
        />
        {!isDead && (
          <Recipient
            shop={shop}
            buyerRef={linkedRef}
            canChange={isPayable && Boolean(isOwn) && basket.invoiceNumber === invoiceNumber}
          />
        )}
        {bill && <Summary shop={shop} bill={bill} />}
        {info && !isPayable && !isDead && <Contact shop={shop} info={info} />}
        {isKept && <Policy title="Returns and refunds" text={info?.orderRules.refundPolicy} />}
      </div>
    </div>
  );
}
