import { isBrowserSession } from '../checkout/browser-session';
import type { Merchant } from '../merchants/merchant';
import type { Merchants } from '../merchants/store';
import { checkoutUrl } from '../merchants/urls';
import type { Order } from '../orders/order';
import { readOrder } from '../orders/store';
import { type HttpRequest, type HttpResponse, jsonResponse } from '../platform/http';
import { formatMoney } from '../platform/money';
import { VERSION } from '../platform/version';
import { awaitOrderCheck, type CheckDeps, haveOrderChecked } from './ask-payu';
import { noticePage, redirectResponse } from './document';
import { noSuchOrderPage } from './find-orders-form';
import { BACK_TO_CHAT, UNAVAILABLE } from './notices';
import { orderPage } from './order-page';
import { canPay, pageStatus, pageStatusOnReturn } from './page-status';
import { buttonPath, payPath } from './paths';

const PAY_PATH = /^\/pay\/([^/]+)\/([^/]+)(\/payu)?\/?$/;
const RETURN_PATH = /^\/payu\/return\/(success|failure)\/([^/]+)\/([^/]+)\/?$/;

interface Pages extends CheckDeps {
  merchants: Merchants;
  publicUrl: string;
}

/** A merchant's host shows no other merchant's orders. */
async function findOrder(
  deps: Pages,
  request: HttpRequest,
  [merchantKey = '', invoiceNumber = '']: string[],
): Promise<{ merchant: Merchant; order: Order } | undefined> {
  const merchant = await deps.merchants.forRequest(request.headers.host, merchantKey);
  if (!merchant) return undefined;
  const order = await readOrder(deps.orders, merchantKey, invoiceNumber);
  return order && { merchant, order };
}

/** A payment begun in a UPI app may be known only to PayU, so nobody is sent there until it has been asked. */
async function sendToPayu(
  deps: Pages,
  request: HttpRequest,
  merchant: Merchant,
  seen: Order,
): Promise<HttpResponse> {
  const isPayable = (order: Order): boolean => canPay(pageStatus(merchant, order, deps.clock.now()));
  // Only the checkout page can tell whether this is the browser that typed the order's address.
  if (isPayable(seen) && seen.checkoutId && isBrowserSession(seen.sessionHash))
    return redirectResponse(`${checkoutUrl(merchant, deps.publicUrl, seen.checkoutId)}/review`);
  const order = isPayable(seen) ? await awaitOrderCheck(deps, seen, request.sourceIp) : seen;
  if (order) return redirectResponse((isPayable(order) && order.paymentLink) || payPath(order));
  const button = { href: buttonPath(seen), label: 'Try again' };
  return orderPage({ merchant, order: seen, status: 'unchecked', button });
}

async function payPage(deps: Pages, request: HttpRequest): Promise<HttpResponse> {
  const [, merchantKey = '', invoiceNumber = '', isButton] = PAY_PATH.exec(request.path) ?? [];
  const found = await findOrder(deps, request, [merchantKey, invoiceNumber]);
  if (!found) return noSuchOrderPage(await deps.merchants.forRequest(request.headers.host, merchantKey));
  const { merchant, order } = found;
  if (isButton) return sendToPayu(deps, request, merchant, order);
  const status = pageStatus(merchant, order, deps.clock.now());
  if (status === 'under_way' || status === 'closing') {
    await haveOrderChecked(deps, order, request.sourceIp);
    return orderPage({ ...found, status, watchPath: payPath(order) });
  }
  const label = `Pay ${formatMoney(order.bill.total, order.bill.currency)} with PayU`;
  return orderPage({
    ...found,
    status,
    button: canPay(status) ? { href: buttonPath(order), label } : undefined,
  });
}

/** Reads neither the query nor the body: anyone can send them. */
async function returnPage(deps: Pages, request: HttpRequest): Promise<HttpResponse> {
  const [, outcome = '', ...names] = RETURN_PATH.exec(request.path) ?? [];
  const found = await findOrder(deps, request, names);
  if (!found) return noticePage(200, BACK_TO_CHAT);
  const { merchant, order } = found;
  const status = pageStatusOnReturn(pageStatus(merchant, order, deps.clock.now()), outcome);
  const isUnconfirmed = order.paidAt === undefined && order.paymentLink !== undefined;
  if (isUnconfirmed) await haveOrderChecked(deps, order, request.sourceIp);
  const ownPath = `/payu/return/${outcome}/${order.merchantKey}/${order.invoiceNumber}`;
  return orderPage({
    ...found,
    status,
    button: status === 'failed' ? { href: buttonPath(order), label: 'Try again' } : undefined,
    watchPath: isUnconfirmed && !status.startsWith('wrong_amount') ? ownPath : undefined,
  });
}

async function challenge(deps: Pages, request: HttpRequest): Promise<HttpResponse> {
  const token = (await deps.merchants.forRequest(request.headers.host))?.openaiChallenge;
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
  };
  return { statusCode: token === undefined ? 404 : 200, headers, body: token ?? 'Not Found' };
}

export async function servePages(deps: Pages, request: HttpRequest): Promise<HttpResponse> {
  if (request.path === '/health') return jsonResponse(200, { status: 'ok', version: VERSION });
  if (request.path === '/.well-known/openai-apps-challenge') return challenge(deps, request);
  const isReturn = request.path.startsWith('/payu/return/');
  // A person is reading, so a failure is a page too.
  return (isReturn ? returnPage : payPage)(deps, request).catch((error: unknown) => {
    deps.log.error('Request failed', error, { route: isReturn ? '/payu/return' : '/pay' });
    return noticePage(500, UNAVAILABLE);
  });
}
