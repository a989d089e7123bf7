import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../parts/buttons';
import { LastOrder } from '../parts/cart-bar';
import { Hint, Notice, Outcome, Title } from '../parts/messages';
import { Delivery, moneyIn, Totals } from '../parts/money';
import { Recipient } from '../parts/recipient';
import { AboutLink } from '../parts/seller';
import { priceBasket, pricingRequest } from '../shop/pricing';
import { pay } from '../shop/purchase';
import { changeCart, go, type Quote, type Shop } from '../shop/state';
import { CartLine } from './cart-line';
import { DiscountCode } from './discount-code';
import { BrowseButton } from './outcomes';

/** Lets a run of taps on a stepper end before asking for a quote. */
const QUOTE_DELAY_MS = 200;

/** One free option is no choice, and the totals name it. */
const hasChoice = ({ fulfillmentOptions, shipping }: Quote): boolean =>
  fulfillmentOptions.length > 1 || shipping > 0;

function DeliveryOptions({ shop, quote }: { shop: Shop; quote: Quote }): VNode {
  const { optionId = quote.fulfillment.id, buyerRef } = shop.state.basket;
  const money = moneyIn(shop, quote.currency);
  return (
    <fieldset class="list">
      <legend>
        <b>Delivery</b>
      </legend>
      {quote.fulfillmentOptions.map((option) => (
        <label key={option.id} class="option">
          <input
            type="radio"
            name="delivery"
            checked={option.id === optionId}
            onChange={() => changeCart(shop, { optionId: option.id })}
          />
          <Delivery
            option={buyerRef ? { ...option, someAreasOnly: false } : option}
            money={money}
            subtotal={quote.subtotal}
          />
        </label>
      ))}
    </fieldset>
  );
}

function Contents({ shop }: { shop: Shop }): VNode {
  const { basket, pricing, notice } = shop.state;
  const { items, buyerRef } = basket;
  const request = pricingRequest(basket);
  const isCurrent = pricing?.request === request;
  useEffect(() => {
    if (isCurrent || items.length === 0) return undefined;
    const timer = setTimeout(() => void priceBasket(shop), pricing ? QUOTE_DELAY_MS : 0);
    return () => clearTimeout(timer);
  }, [request, isCurrent]);

  if (items.length === 0) {
    return (
      <Outcome icon="bag" title="Your cart is empty" text="What you add will show here.">
        <BrowseButton shop={shop} />
      </Outcome>
    );
  }
  const quote = pricing?.quote;
  const failure = isCurrent ? pricing.failure : undefined;
  const isOnLine = failure?.field?.startsWith('items.');
  const canRetry = failure && !isOnLine && !failure.reason;
  return (
    <>
      <Title>{buyerRef ? 'Review and pay' : 'Your cart'}</Title>
      <div class="columns">
        <div class="stack">
          <ul>
            {items.map((item, index) => (
              <CartLine
                key={JSON.stringify([item.productId, item.variantId])}
                shop={shop}
                item={item}
                failure={failure?.field === `items.${index}` ? failure : undefined}
              />
            ))}
          </ul>
          {buyerRef && <Recipient shop={shop} buyerRef={buyerRef} canChange />}
        </div>
        <div class="stack">
          {quote && hasChoice(quote) && <DeliveryOptions shop={shop} quote={quote} />}
          <DiscountCode shop={shop} />
          <div aria-live="polite" aria-busy={!isCurrent}>
            {quote ? <Totals shop={shop} bill={quote} /> : !failure && <p class="soft">Adding up…</p>}
          </div>
          <Notice>{failure && !isOnLine ? failure.message : notice}</Notice>
          {canRetry ? (
            <Button onPress={() => priceBasket(shop)}>Try again</Button>
          ) : (
            <Button
              disabled={!isCurrent || !quote}
              onPress={() => (buyerRef && quote ? pay(shop, buyerRef, quote) : go(shop, { name: 'form' }))}
            >
              {buyerRef ? `Pay ${quote ? moneyIn(shop, quote.currency)(quote.total) : ''}` : 'Checkout'}
            </Button>
          )}
          <Hint icon="lock">You pay on PayU’s secure page.</Hint>
          <AboutLink shop={shop} />
        </div>
      </div>
    </>
  );
}

export function Cart({ shop }: { shop: Shop }): VNode {
  return (
    <>
      <LastOrder shop={shop} />
      <Contents shop={shop} />
    </>
  );
}
