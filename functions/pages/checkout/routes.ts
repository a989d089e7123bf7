import { checkoutProgress } from '../../checkout/checkout-status';
import type { CheckoutContext } from '../../checkout/context';
import { readCheckout } from '../../checkout/store';
import type { Merchants } from '../../merchants/store';
import { merchantOrigin } from '../../merchants/urls';
import { toShopError } from '../../platform/error-boundary';
import { type HttpRequest, type HttpResponse, isCrossSite } from '../../platform/http';
import { noticePage } from '../document';
import { UNAVAILABLE } from '../notices';
import { identifyBrowser } from './browser';
import { detailsPage, submitDetails } from './details-step';
import { serveFindOrders } from './find-orders';
import { NO_SUCH_CHECKOUT, outcomePage, REFUSED_FORM } from './outcome';
import { errorsOf } from './quote';
import { reviewPage, submitReview } from './review-step';
import type { Visit } from './visit';

const CHECKOUT_PATH = /^\/checkout\/([^/]+)\/([^/]+)(\/review)?\/?$/;
const FIND_ORDERS_PATH = /^\/orders\/([^/]+)$/;
const MAX_FORM_BYTES = 64 * 1024;

export interface CheckoutPages extends Omit<
  CheckoutContext,
  'merchant' | 'caller' | 'sessionHash' | 'sourceIp'
> {
  merchants: Merchants;
}

async function openVisit(context: CheckoutContext, checkoutId: string): Promise<Visit | undefined> {
  const checkout = await readCheckout(context.orders, context.merchant.merchantKey, checkoutId);
  if (!checkout) return undefined;
  const progress = await checkoutProgress(context, checkout);
  const { record } = progress;
  if (!record?.details || record.filledIn !== context.sessionHash) return { context, checkout, progress };
  const own = { buyerRef: record.buyerRef, buyer: await context.cipher.open(record, record.details) };
  return { context, checkout, progress, own };
}

interface StepRequest {
  checkoutId: string;
  isReview: boolean;
  query: URLSearchParams;
  form?: URLSearchParams;
  formSecret?: string;
}

async function serveStep(context: CheckoutContext, step: StepRequest): Promise<HttpResponse> {
  const { checkoutId, isReview, query, form, formSecret } = step;
  const [show, submit] = isReview ? [reviewPage, submitReview] : [detailsPage, submitDetails];
  const isNewDetails = form !== undefined && !isReview;

  async function withVisit(respond: (visit: Visit) => Promise<HttpResponse>): Promise<HttpResponse> {
    const visit = await openVisit(context, checkoutId);
    if (!visit) return noticePage(404, NO_SUCH_CHECKOUT, { merchant: context.merchant });
    return outcomePage(visit, isNewDetails) ?? respond({ ...visit, formSecret });
  }

  const reply = await withVisit(async (visit) => {
    if (!form) return show(visit, { query });
    try {
      return await submit(visit, form);
    } catch (error) {
      const errors = errorsOf(toShopError(context.log, error));
      // Read again, since the cause may be a payment or a change that came meanwhile.
      return withVisit((latest) => show(latest, { form, errors }));
    }
  });
  // A browser with no cookie would follow a redirect as a stranger, so it gets the next step at once.
  const [path = '', search] = String(reply.headers?.location).split('?');
  if (!formSecret || !CHECKOUT_PATH.test(path)) return reply;
  const next = { isReview: path.endsWith('/review'), query: new URLSearchParams(search), form: undefined };
  return serveStep(context, { ...step, ...next });
}

async function route(deps: CheckoutPages, request: HttpRequest): Promise<HttpResponse> {
  const { headers, sourceIp, query } = request;
  const [, merchantKey = '', checkoutId = '', review] =
    CHECKOUT_PATH.exec(request.path) ?? FIND_ORDERS_PATH.exec(request.path) ?? [];
  const merchant = await deps.merchants.forRequest(headers.host, merchantKey);
  if (!merchant) return noticePage(404, NO_SUCH_CHECKOUT);
  if (request.body.length > MAX_FORM_BYTES) return noticePage(413, REFUSED_FORM, { merchant });
  if (request.method === 'POST' && isCrossSite(headers)) return noticePage(403, REFUSED_FORM, { merchant });

  const shop = { ...deps, log: deps.log.with({ merchantKey }), merchant, sourceIp };
  if (!checkoutId) return serveFindOrders({ ...shop, sessionHash: undefined, caller: sourceIp }, request);
  const form = request.method === 'POST' ? new URLSearchParams(request.body.toString()) : undefined;
  const origin = merchantOrigin(merchant, deps.publicUrl);
  const { sessionHash, formSecret, setCookie } = identifyBrowser(request, form, origin, merchantKey);
  const context = { ...shop, sessionHash, caller: sessionHash };
  const page = await serveStep(context, {
    checkoutId,
    isReview: review !== undefined,
    query,
    form,
    formSecret,
  });
  return { ...page, cookies: [setCookie] };
}

export function serveCheckout(deps: CheckoutPages, request: HttpRequest): Promise<HttpResponse> {
  // A person is reading, so a failure is a page too.
  return route(deps, request).catch((error: unknown) => {
    deps.log.error('Request failed', error, { route: '/checkout' });
    return noticePage(500, UNAVAILABLE);
  });
}
