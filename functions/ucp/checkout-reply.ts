import { sellerContact } from '../checkout/buyer-ref';
import { checkoutProgress } from '../checkout/checkout-status';
import { readPlatformDetails } from '../checkout/platform-details';
import type { Checkout } from '../checkout/store';
import { checkoutUrl, payUrl } from '../merchants/urls';
import { attemptStatus, type Order } from '../orders/order';
import { isoTime } from '../platform/clock';
import { replyHeader } from './capabilities';
import type { UcpContext } from './context';
import { METHOD_PATH, type SentDetails } from './details';
import { errorMessage, type Message } from './errors';
import { type Quote, quoteCheckout } from './quote';
import { appliedDiscounts, lineItemOf, shippingMethodOf, totalsOf } from './totals';
import { toUri } from './uri';

/** A reply without its id and the buyer's details, so that it may be stored. */
export interface CheckoutView {
  status?: string;
  fulfillment?: { methods: object[] };
  [field: string]: unknown;
}

export const SUSPENDED = errorMessage(
  'shop_unavailable',
  'This shop is not taking orders at the moment, so please try again later.',
);

const ADDRESS_NOTE: Message = {
  type: 'warning',
  code: 'address_entered_by_buyer',
  content:
    "The order goes to the address that the buyer enters on the shop's page. One sent here only prices delivery.",
  path: METHOD_PATH,
};

export function sentDetails(context: UcpContext, checkout: Checkout): Promise<SentDetails | undefined> {
  return readPlatformDetails<SentDetails>(context, checkout, context.clock.now());
}

/** For the holder of `id`. The details are only ever those that its platform sent. */
export function withDetails(view: CheckoutView, id: string, sent: SentDetails | undefined): object {
  if (!view.status) return view;
  const { buyer, destinations, selectedId } = sent ?? {};
  const methods = view.fulfillment?.methods.map((method) => ({
    ...method,
    destinations,
    selected_destination_id: selectedId,
  }));
  return { ucp: view.ucp, id, ...view, buyer, fulfillment: methods && { methods } };
}

function quoteOf({ bill }: Order): Quote {
  const fee = bill.shipping + (bill.shippingWaived ?? 0);
  return { lines: bill.lines, bill, offers: [{ ...bill.fulfillment, fee }], messages: [] };
}

/** Why a buyer whose money has moved must not pay again, if it has. */
function paymentInDoubt(context: UcpContext, order: Order): Message | undefined {
  const attempt = attemptStatus(order);
  if (attempt !== 'under_way' && attempt !== 'wrong_amount') return undefined;
  const content =
    attempt === 'under_way'
      ? 'A payment for this order is under way, so please wait for its result and do not pay again.'
      : `A payment of another amount was received, so please contact ${sellerContact(context)} before paying again.`;
  return errorMessage(`payment_${attempt}`, content, undefined, 'requires_buyer_review');
}

function invitationToPay(latest: Order | undefined): Message {
  const hasFailed = latest && attemptStatus(latest) === 'failed';
  const [code, content] = hasFailed
    ? ['payment_failed', "The payment failed, so please try again on the shop's page."]
    : ['payment_required', "Please enter your details and pay on the shop's page."];
  return errorMessage(code, content, undefined, 'requires_buyer_input');
}

/** The first match wins. It is never `ready_for_complete`, since only the buyer can pay. */
async function stateOf(
  context: UcpContext,
  checkout: Checkout,
  sent: SentDetails | undefined,
): Promise<{ status: string; quote: Quote; paid?: Order; next?: Message }> {
  const { status, order: latest } = await checkoutProgress(context, checkout);
  if (latest?.paidAt !== undefined) return { status: 'completed', quote: quoteOf(latest), paid: latest };

  const doubt = latest && paymentInDoubt(context, latest);
  if (doubt) return { status: 'requires_escalation', quote: quoteOf(latest), next: doubt };

  const quote =
    latest && status === 'awaiting_payment' ? quoteOf(latest) : await quoteCheckout(context, checkout, sent);
  if (status === 'closed') return { status: 'canceled', quote: { ...quote, messages: [] } };
  if (context.merchant.status !== 'active') return { status: 'incomplete', quote, next: SUSPENDED };
  if (quote.messages.some(({ type }) => type === 'error')) return { status: 'incomplete', quote };
  return { status: 'requires_escalation', quote, next: invitationToPay(latest) };
}

/** `notes` say what became of this request, and are not kept. */
export async function viewOf(
  context: UcpContext,
  checkout: Checkout,
  sent: SentDetails | undefined,
  notes: Message[] = [],
): Promise<CheckoutView> {
  const { merchant, publicUrl, platform } = context;
  const { status, quote, paid, next } = await stateOf(context, checkout, sent);
  const { bill } = quote;
  const isOver = status === 'completed' || status === 'canceled';
  const code = bill?.discountCode ?? (paid ? undefined : checkout.discountCode);
  const messages = [...notes, ...quote.messages, next, sent?.selectedId ? ADDRESS_NOTE : undefined];
  return {
    ucp: replyHeader('checkout', platform.capabilities),
    status,
    currency: bill?.currency ?? merchant.currency.toUpperCase(),
    line_items: quote.lines.map(lineItemOf),
    totals: totalsOf(quote),
    ...(platform.capabilities.includes('fulfillment') && {
      fulfillment: { methods: [shippingMethodOf(quote)] },
    }),
    ...(platform.capabilities.includes('discount') && {
      discounts: { codes: code ? [code] : [], applied: bill ? appliedDiscounts(bill) : [] },
    }),
    messages: messages.filter(Boolean),
    links: [{ type: 'privacy_policy', url: toUri(merchant.privacyPolicyUrl) }],
    ...(!isOver && {
      continue_url: checkoutUrl(merchant, publicUrl, checkout.checkoutId),
      expires_at: isoTime(checkout.openUntil),
    }),
    order: paid && { id: paid.invoiceNumber, permalink_url: payUrl(merchant, publicUrl, paid.invoiceNumber) },
  };
}
