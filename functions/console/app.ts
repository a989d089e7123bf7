import { Hono } from 'hono';
import { ConflictError, InputError, NotFoundError, ShopError } from '../platform/errors';
import { isSameSecret, sha256 } from '../platform/hash';
import { PRIVATE_HEADERS } from '../platform/html-page';
import { isCrossSite } from '../platform/http';
import { explain } from './explain';
import { messagePage, renderPage } from './render';
import { type ConsoleRequest, field, mayUse, type Page, type Route } from './route';
import { ROUTES } from './routes';
import { type ConsoleBindings, type ConsoleContext, cookies, requestedShop, signedIn } from './session';
import { askToSignIn, readForm, SIGN_IN } from './sign-in';

const isExpected = (error: unknown): error is Error =>
  error instanceof InputError || error instanceof ShopError;

function failurePage(c: ConsoleContext, error: unknown): Page {
  if (error instanceof NotFoundError) return messagePage(404, 'Not found', error.message);
  if (isExpected(error)) return messagePage(400, 'That did not work', explain(error));
  const reference = crypto.randomUUID().slice(0, 8);
  c.env.deployment.log.error('Request failed', error, { route: c.req.routePath, reference });
  const text = `Something went wrong on our side. If you were changing something, check whether it was saved before you try again. Reference: ${reference}.`;
  return messagePage(500, 'That did not work', text);
}

async function run(c: ConsoleContext, route: Route, request: ConsoleRequest): Promise<Response> {
  try {
    const reply = await route.handle(request);
    if (reply instanceof Response) return reply;
    if ('redirect' in reply) {
      if (reply.notice) cookies.set(c, 'notice', reply.notice);
      return c.redirect(reply.redirect, 303);
    }
    const notice = cookies.get(c, 'notice');
    if (notice) cookies.clear(c, 'notice');
    return renderPage(reply, request, { notice });
  } catch (error) {
    if (!route.formPage || !isExpected(error)) throw error;
    const status = error instanceof ConflictError ? 409 : 400;
    return renderPage({ ...(await route.formPage(request)), status }, request, { error: explain(error) });
  }
}

async function serve(c: ConsoleContext, route: Route): Promise<Response> {
  const shop = await requestedShop(c);
  const session = shop && (await signedIn(c, shop));
  if (!session) return askToSignIn(c, shop);

  const { user, token } = session;
  const form = await readForm(c);
  const { pathname: path, searchParams: query } = new URL(c.req.url);
  const request = { ...session, path, query, form, params: c.req.param(), csrf: sha256(`csrf ${token}`) };
  const refuse = (title: string, text: string): Response =>
    renderPage(messagePage(403, title, text), request);
  if (!mayUse(user, route.role)) return refuse('For owners only', 'Ask an owner of the shop to do this.');
  if (route.method === 'POST' && !isSameSecret(field(form, 'csrf') ?? '', request.csrf))
    return refuse('Nothing was changed', 'That page is from an earlier sign-in. Open it again.');
  return run(c, route, request).catch((error: unknown) => renderPage(failurePage(c, error), request));
}

export function createConsole(): Hono<{ Bindings: ConsoleBindings }> {
  const app = new Hono<{ Bindings: ConsoleBindings }>({ strict: false });
  app.use(async (c, next) => {
    if (c.req.method === 'POST' && isCrossSite(c.req.header()))
      return renderPage(messagePage(403, 'Nothing was changed', 'That form was sent from another site.'));
    // From here on, hono adds these and any cookies to whichever reply is returned.
    for (const [name, value] of Object.entries(PRIVATE_HEADERS)) c.res.headers.set(name, value);
    c.res.headers.set('x-content-type-options', 'nosniff');
    return next();
  });
  app.route('/console', SIGN_IN);
  for (const route of ROUTES) app.on(route.method, route.path, (c) => serve(c, route));
  app.notFound(() => renderPage(messagePage(404, 'Not found', 'The console has no such page.')));
  app.onError((error, c) => renderPage(failurePage(c, error)));
  return app;
}
