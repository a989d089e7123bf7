import { randomUUID } from 'node:crypto';
import type { VNode } from 'preact';
import { type BuyerDetails, fullName } from '../../buyers/details';
import { cartFingerprint } from '../../checkout/new-order';
import { linkForCart } from '../../checkout/payment-link';
import { checkOrder } from '../../checkout/payment-status';
import { sha256 } from '../../platform/hash';
import type { HttpResponse } from '../../platform/http';
import { formatMoney } from '../../platform/money';
import type { Bill } from '../../pricing/bill';
import { BillTable, deliveryTime, dotted } from '../bill';
import { redirectResponse } from '../document';
import { TEST_ORDER } from '../order-page';
import { canPay, pageStatus } from '../page-status';
import { payPath } from '../paths';
import { CartLines, type CartView, CodeInput } from './cart';
import { readCartForm, saveIfChanged } from './cart-form';
import { ErrorText } from '../field';
import { quoteCheckout } from './quote';
import { stepPage } from './step-page';
import { detailsPath, type Errors, reviewPath, type Visit } from './visit';

const LINK_MINUTES = 30;
const CHANGED = 'Your order has changed, so please check it before paying.';

/** The address and the bill that a page showed. A ref's details never change. */
const purchaseStamp = (buyerRef: string, bill: Bill): string =>
  sha256(`${buyerRef} ${cartFingerprint(bill)}`);

const askForDetails = ({ checkout }: Visit): HttpResponse =>
  redirectResponse(`${detailsPath(checkout)}?expired`);

function Recipient({ buyer, changePath }: { buyer: BuyerDetails; changePath: string }): VNode {
  const { address, phone, email, gstin, businessName } = buyer;
  const lines = [
    fullName(buyer),
    address?.line1,
    address?.line2,
    address && `${address.city}, ${address.state} ${address.postalCode}, ${address.country}`,
    phone,
    email,
    dotted(businessName, gstin),
  ];
  return (
    <section>
      <h2>{address ? 'Deliver to' : 'Your details'}</h2>
      <address>{lines.map((line) => line && <p dir="auto">{line}</p>)}</address>
      <a class="change" href={changePath}>
        Change details
      </a>
    </section>
  );
}

function DeliveryChoice({ quote: { offers }, errors, form, bill }: CartView & { bill: Bill }): VNode {
  const chosen = offers.find(({ id }) => id === form?.get('fulfillmentOptionId')) ?? bill.fulfillment;
  return (
    <fieldset>
      <legend>Delivery</legend>
      <ErrorText name="fulfillmentOptionId" error={errors.fulfillmentOptionId} />
      {offers.map((offer) => (
        <label class="choice">
          <input type="radio" name="fulfillmentOptionId" value={offer.id} checked={offer.id === chosen.id} />
          <span>
            {offer.label}
            <small>{deliveryTime(offer)}</small>
          </span>
          <b>{offer.fee === 0 ? 'Free' : formatMoney(offer.fee, bill.currency)}</b>
        </label>
      ))}
    </fieldset>
  );
}

export async function reviewPage(
  visit: Visit,
  { form, query, errors: refused }: { form?: URLSearchParams; query?: URLSearchParams; errors?: Errors },
): Promise<HttpResponse> {
  const { context, checkout, own } = visit;
  const { merchant } = context;
  if (!own) return askForDetails(visit);
  const quote = await quoteCheckout(visit, own.buyer);
  const { bill } = quote;
  const errors = { page: query?.has('changed') ? CHANGED : undefined, ...quote.errors, ...refused };
  const view = { checkout, quote, errors, form };
  const fields = (
    <>
      <Recipient buyer={own.buyer} changePath={detailsPath(checkout)} />
      <section>
        <h2>Your order</h2>
        <CartLines {...view} editable />
        {bill && <DeliveryChoice {...view} bill={bill} />}
        <CodeInput {...view} />
        {/* Before Pay, so that Enter in a field presses this one. */}
        <button class="button quiet" name="update" value="1">
          Update total
        </button>
      </section>
      {bill && (
        <section class="total">
          <BillTable bill={{ ...bill, lines: [] }} />
          <input type="hidden" name="shownPurchase" value={purchaseStamp(own.buyerRef, bill)} />
          <button class="button">Pay {formatMoney(bill.total, bill.currency)} with PayU</button>
          <p class="note">Card, UPI and bank details go on PayU's page.</p>
          {merchant.payu.environment === 'sandbox' && TEST_ORDER}
        </section>
      )}
    </>
  );
  return stepPage(visit, view, { title: 'Check and pay', action: reviewPath(checkout), fields });
}

/** Saves any change to the cart, and goes on to PayU only with the address and the bill that the page showed. */
export async function submitReview(visit: Visit, form: URLSearchParams): Promise<HttpResponse> {
  const { context, checkout, own } = visit;
  if (!own) return askForDetails(visit);
  const { wanted, errors } = await readCartForm(visit, form);
  if (Object.values(errors).some(Boolean)) return reviewPage(visit, { form, errors });

  const { bill } = form.has('update') ? {} : await quoteCheckout({ context, checkout: wanted }, own.buyer);
  // A code that was just typed and does not suit the cart leaves the bill as it was, and the buyer must hear why.
  const isAsShown =
    bill &&
    form.get('shownPurchase') === purchaseStamp(own.buyerRef, bill) &&
    wanted.discountCode === checkout.discountCode;
  if (!isAsShown) {
    await saveIfChanged(visit, wanted);
    return redirectResponse(reviewPath(checkout) + (form.has('update') ? '' : '?changed'));
  }
  const order = await linkForCart(context, {
    items: wanted.items,
    buyerRef: own.buyerRef,
    amount: bill.total,
    fulfillmentOptionId: bill.fulfillment.id,
    discountCode: bill.discountCode,
    expiryMinutes: LINK_MINUTES,
    // The checkout gives the same cart the same link, so a second press needs no key of its own.
    idempotencyKey: randomUUID(),
  });
  // A link that was shown before may have a payment on it that only PayU knows of.
  const wasShown = checkout.orderIds.includes(order.invoiceNumber);
  const latest = wasShown ? await checkOrder(context, order.invoiceNumber, 'verify') : order;
  const status = pageStatus(context.merchant, latest, context.clock.now());
  return redirectResponse(canPay(status) ? order.paymentLink : payPath(order));
}
