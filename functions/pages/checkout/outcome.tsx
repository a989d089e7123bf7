import { sellerContact } from '../../checkout/buyer-ref';
import { isCheckoutOpen } from '../../checkout/store';
import { attemptStatus } from '../../orders/order';
import type { HttpResponse } from '../../platform/http';
import { noticePage } from '../document';
import { type Notice, ORDER_NOTICES, PAID_TWICE } from '../notices';
import { orderNotice } from '../order-page';
import { pageStatus } from '../page-status';
import { payPath } from '../paths';
import { detailsPath, type Visit } from './visit';

export const NO_SUCH_CHECKOUT: Notice = {
  icon: 'alert',
  heading: 'We could not find this checkout',
  text: 'The address may be incomplete, or a few days old.',
  advice: 'Go back to the chat and ask for a new link.',
};

export const REFUSED_FORM: Notice = {
  icon: 'alert',
  tone: 'bad',
  heading: 'Nothing was changed',
  text: 'That form was too large, or was sent from another site.',
  advice: 'Open the link from the chat again.',
};

const EXPIRED: Notice = { ...ORDER_NOTICES.expired, heading: 'This checkout has expired' };

const EMPTY: Notice = {
  icon: 'box',
  heading: 'Your cart is empty',
  text: 'Go back to the chat to choose something.',
};

function paidNotice({ context, progress }: Visit, usual: Notice, isNewDetails: boolean): Notice {
  if (progress.paidTwice) return PAID_TWICE;
  if (!progress.paidToEarlierAddress && !isNewDetails) return usual;
  return {
    icon: 'alert',
    tone: 'wait',
    heading: 'This order was paid before your change',
    text: 'It keeps the details that it was paid with, and the new ones do not apply to it.',
    advice: `To change them, contact ${sellerContact(context)}.`,
  };
}

/** The page for a checkout that has no form to show. `isNewDetails` if details have just been posted to it. */
export function outcomePage(visit: Visit, isNewDetails: boolean): HttpResponse | undefined {
  const { context, checkout, progress } = visit;
  const { merchant, clock, sessionHash } = context;
  const { order } = progress;
  const page = (statusCode: number, notice: Notice, href?: string, label = 'See your order'): HttpResponse =>
    noticePage(statusCode, notice, { merchant, button: href ? { href, label } : undefined });

  if (order) {
    const notice = orderNotice(order, pageStatus(merchant, order, clock.now()));
    if (order.paidAt !== undefined)
      return page(
        200,
        order.state === 'paid' ? paidNotice(visit, notice, isNewDetails) : notice,
        payPath(order),
      );
    const attempt = attemptStatus(order);
    // Posted details go on, to be refused with the form still filled in.
    if ((attempt === 'under_way' || attempt === 'wrong_amount') && !isNewDetails) {
      // The order's page leads to its link, which may be for someone else's address.
      return order.sessionHash === sessionHash
        ? page(200, notice, payPath(order))
        : page(200, notice, detailsPath(checkout), 'Check again');
    }
  }
  if (merchant.status !== 'active') return page(200, ORDER_NOTICES.suspended);
  if (!isCheckoutOpen(checkout, clock.now())) return page(410, EXPIRED);
  return checkout.items.length === 0 ? page(200, EMPTY) : undefined;
}
