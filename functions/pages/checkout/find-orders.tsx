// The checkout function serves this form, since `pages` may neither spend a quota nor look up a mailbox.
import { sellerContact } from '../../checkout/buyer-ref';
import type { CheckoutContext } from '../../checkout/context';
import { ORDER_LINKS_ANSWER, requestOrderLinks } from '../../checkout/order-links';
import { sendsBuyerEmails } from '../../merchants/config/notifications';
import { findOrdersPath } from '../../merchants/urls';
import { toShopError } from '../../platform/error-boundary';
import type { HttpRequest, HttpResponse } from '../../platform/http';
import { buyerPage, noticePage, redirectResponse } from '../document';
import { FindOrdersForm } from '../find-orders-form';
import type { Notice } from '../notices';

const TITLE = 'Find your orders';
const SENT: Notice = { icon: 'tick', tone: 'good', heading: 'Check your email', text: ORDER_LINKS_ANSWER };

function formPage({ merchant }: CheckoutContext, email?: string, error?: string): HttpResponse {
  const main = (
    <>
      <h1>{TITLE}</h1>
      <section>
        <FindOrdersForm merchant={merchant} email={email} error={error} />
      </section>
    </>
  );
  return buyerPage(error ? 422 : 200, { merchant, title: TITLE, main });
}

export async function serveFindOrders(context: CheckoutContext, request: HttpRequest): Promise<HttpResponse> {
  const { merchant } = context;
  const path = findOrdersPath(merchant);
  if (!sendsBuyerEmails(merchant)) {
    const text = `To ask about an order, contact ${sellerContact(context)}.`;
    return noticePage(404, { icon: 'alert', heading: 'This shop sends no emails', text }, { merchant });
  }
  if (request.method === 'GET') {
    const button = { href: path, label: 'Try another address' };
    return request.query.has('sent') ? noticePage(200, SENT, { merchant, button }) : formPage(context);
  }
  const email = new URLSearchParams(request.body.toString()).get('email') ?? '';
  return requestOrderLinks(context, email).then(
    () => redirectResponse(`${path}?sent`),
    (error: unknown) => formPage(context, email, toShopError(context.log, error).message),
  );
}
