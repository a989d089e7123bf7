import { Hono } from 'hono';
import { CODE_MINUTES, checkSignInCode, sendSignInCode } from '../admin/console/sign-in';
import type { AdminContext } from '../admin/context';
import { InputError } from '../platform/errors';
import { Card } from './parts/blocks';
import { Field, Form } from './parts/form';
import { messagePage, renderPage } from './render';
import { field, type Page, withQuery } from './route';
import { type ConsoleBindings, type ConsoleContext, cookies, requestedShop } from './session';

export async function readForm({ req }: ConsoleContext): Promise<FormData> {
  if (req.method !== 'POST') return new FormData();
  return req.raw.formData().catch(() => {
    throw new InputError('That form could not be read. Open the page again.');
  });
}

/** Where to go once signed in: only ever a page of the console. */
function nextPath({ req }: ConsoleContext): string | undefined {
  return /^\/console\/[\w/-]{1,200}$/.exec(req.query('next') ?? '')?.[0];
}

function stepUrl(c: ConsoleContext, { merchant }: AdminContext, path: string, request?: string): string {
  return withQuery(path, { merchantKey: merchant.merchantKey, request, next: nextPath(c) });
}

function shopPage({ req }: ConsoleContext): Response {
  const named = req.query('merchantKey');
  const body = (
    <Card>
      <form method="get" action="/console">
        <Field
          label="Shop ID"
          name="merchantKey"
          value={named}
          required
          autocapitalize="none"
          hint="It comes after “merchantKey=” in the link that you were given."
        />
        <button class="primary">Continue</button>
      </form>
    </Card>
  );
  const error = named && 'There is no shop with that ID.';
  return renderPage({ title: 'Find your shop', body, status: named ? 404 : 200 }, undefined, { error });
}

function emailPage(c: ConsoleContext, shop: AdminContext, email?: string): Page {
  const body = (
    <Card>
      <Form action={stepUrl(c, shop, '/console/sign-in')}>
        <Field
          label="Email"
          name="email"
          type="email"
          value={email}
          autocomplete="email"
          required
          autofocus
        />
        <button class="primary">Email me a code</button>
      </Form>
    </Card>
  );
  return { title: `Sign in to ${shop.merchant.name}`, body };
}

function codePage(c: ConsoleContext, shop: AdminContext): Page {
  const body = (
    <Card>
      <p>
        If that address may use {shop.merchant.name}, a code is on its way to it. It works for {CODE_MINUTES}{' '}
        minutes.
      </p>
      <Form action={stepUrl(c, shop, '/console/code', c.req.query('request'))}>
        <Field label="Code" name="code" inputmode="numeric" autocomplete="one-time-code" required autofocus />
        <button class="primary">Sign in</button>
      </Form>
      <a href={stepUrl(c, shop, '/console')}>Ask for a new code</a>
    </Card>
  );
  return { title: 'Check your email', body };
}

/** What any route answers when nobody is signed in. */
export function askToSignIn(c: ConsoleContext, shop: AdminContext | undefined): Response {
  const { method, path } = c.req;
  if (method === 'POST')
    return renderPage(messagePage(401, 'You are signed out', 'Nothing was changed. Sign in and try again.'));
  if (path === '/console') return shop ? renderPage(emailPage(c, shop)) : shopPage(c);
  return c.redirect(withQuery('/console', { merchantKey: shop?.merchant.merchantKey, next: path }), 303);
}

function refused(page: Page, error: unknown): Response {
  if (!(error instanceof InputError)) throw error;
  return renderPage({ ...page, status: 400 }, undefined, { error: error.message });
}

export const SIGN_IN = new Hono<{ Bindings: ConsoleBindings }>()
  .post('/sign-in', async (c) => {
    const shop = await requestedShop(c);
    if (!shop) return shopPage(c);
    const email = field(await readForm(c), 'email') ?? '';
    return sendSignInCode(shop, email, c.env.sourceIp).then(
      (request) => c.redirect(stepUrl(c, shop, '/console/code', request), 303),
      (error: unknown) => refused(emailPage(c, shop, email), error),
    );
  })
  .get('/code', async (c) => {
    const shop = await requestedShop(c);
    return shop ? renderPage(codePage(c, shop)) : shopPage(c);
  })
  .post('/code', async (c) => {
    const shop = await requestedShop(c);
    if (!shop) return shopPage(c);
    const code = field(await readForm(c), 'code') ?? '';
    try {
      cookies.set(c, 'session', await checkSignInCode(shop, c.req.query('request') ?? '', code));
    } catch (error) {
      return refused(codePage(c, shop), error);
    }
    cookies.set(c, 'shop', shop.merchant.merchantKey);
    return c.redirect(nextPath(c) ?? '/console', 303);
  });
