// UCP's checkout operations, on the same checkout that the widget and the hosted page use.
import { closeAndChange } from '../checkout/close-and-change';
import { deletePlatformDetails, storePlatformDetails } from '../checkout/platform-details';
import { type Checkout, isCheckoutOpen, newCheckout, readCheckout } from '../checkout/store';
import { ShopError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { type CheckoutView, sentDetails, viewOf } from './checkout-reply';
import { readCheckoutRequest } from './checkout-request';
import type { UcpContext } from './context';
import type { SentDetails } from './details';
import { errorMessage, errorReply, type Message, orRefusal, refusalMessage } from './errors';
import type { CheckoutRequest } from './requests';

export interface Outcome {
  view: CheckoutView;
  sent?: SentDetails;
  /** Set if `sent` is from the request itself. */
  isEcho?: true;
}

const CLOSED = errorMessage(
  'checkout_closed',
  'This checkout was canceled or has expired, so please start a new one.',
  undefined,
  'unrecoverable',
);

const refused = (messages: Message[]): Outcome => ({ view: { ...errorReply(messages) } });
const NOT_FOUND = refused([
  errorMessage('not_found', 'This shop has no such checkout, so please start a new one.'),
]);

/** One way, so `continue_url` does not give away the id that reads the details. Another platform finds nothing by it. */
function checkoutIdFor({ platform }: UcpContext, id: string): string {
  return `co_${sha256(JSON.stringify([platform.profileUrl, id])).slice(0, 32)}`;
}

export function findCheckout(context: UcpContext, id: string): Promise<Checkout | undefined> {
  return readCheckout(context.orders, context.merchant.merchantKey, checkoutIdFor(context, id));
}

export async function getCheckout(context: UcpContext, id: string, notes?: Message[]): Promise<Outcome> {
  const checkout = await findCheckout(context, id);
  if (!checkout) return NOT_FOUND;
  const sent = await sentDetails(context, checkout);
  return { view: await viewOf(context, checkout, sent, notes), sent };
}

/** Messages instead, if the checkout stays as it was. */
async function replace(
  context: UcpContext,
  seen: Checkout,
  request: CheckoutRequest,
): Promise<Outcome | Message[]> {
  const wanted = await readCheckoutRequest(context, seen, request);
  if (Array.isArray(wanted)) return wanted;
  const { cart, sent, warnings } = wanted;
  const platformRef = sent && (await storePlatformDetails(context, seen, sent, context.clock.now()));
  // If this throws, it may still have been stored, so the details are left to expire.
  const checkout = await orRefusal(() => closeAndChange(context, seen, { ...cart, platformRef }));
  const isRefused = checkout instanceof ShopError || checkout.canceled;
  await deletePlatformDetails(context.buyers, isRefused ? { ...seen, platformRef } : seen);
  if (checkout instanceof ShopError) return [refusalMessage(checkout)];
  return isRefused ? [CLOSED] : { view: await viewOf(context, checkout, sent, warnings), sent, isEcho: true };
}

export async function createCheckout(
  context: UcpContext,
  id: string,
  request: CheckoutRequest,
): Promise<Outcome> {
  const checkout = newCheckout(context.merchant.merchantKey, context.clock.now(), checkoutIdFor(context, id));
  const outcome = await replace(context, checkout, request);
  return Array.isArray(outcome) ? refused(outcome) : outcome;
}

/** A paid checkout is refused further on, as paid. */
const isClosed = ({ clock }: UcpContext, checkout: Checkout): boolean =>
  !checkout.paidBy && !isCheckoutOpen(checkout, clock.now());

export async function updateCheckout(
  context: UcpContext,
  id: string,
  request: CheckoutRequest,
): Promise<Outcome> {
  const checkout = await findCheckout(context, id);
  if (!checkout) return NOT_FOUND;
  const outcome = isClosed(context, checkout) ? [CLOSED] : await replace(context, checkout, request);
  return Array.isArray(outcome) ? getCheckout(context, id, outcome) : outcome;
}

export async function cancelCheckout(context: UcpContext, id: string): Promise<Outcome> {
  const seen = await findCheckout(context, id);
  if (!seen) return NOT_FOUND;
  if (seen.canceled && !seen.paidBy) return getCheckout(context, id, [CLOSED]);
  const checkout = await orRefusal(() =>
    closeAndChange(context, seen, { canceled: true, buyerRef: undefined }),
  );
  if (checkout instanceof ShopError) return getCheckout(context, id, [refusalMessage(checkout)]);
  await deletePlatformDetails(context.buyers, checkout);
  return { view: await viewOf(context, checkout, undefined) };
}
