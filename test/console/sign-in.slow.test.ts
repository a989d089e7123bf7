import { createConsole } from '../../functions/console/app';
import { DAY, MINUTE } from '../../functions/platform/clock';
import { newShopper } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { lastCode, OWNER, signIn, STAFF, visitor, WITH_CONSOLE } from './support';

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

async function askForCode(merchantKey, email = OWNER) {
  const user = visitor(stack);
  const page = await (
    await user.get(`/console?merchantKey=${merchantKey}`)
  ).submit('Email me a code', { email });
  return { user, page, code: await lastCode(stack, merchantKey, email) };
}

test('a code is stored hashed, works once, and gives a guarded cookie that expires', async () => {
  const { merchantKey } = await stack.addMerchant(WITH_CONSOLE);
  const { user, page, code } = await askForCode(merchantKey);
  expect(JSON.stringify([await stack.scan('admin'), stack.logs])).not.toContain(code);

  const reply = await user.post(page.forms[0].action, { code }, { follow: false });
  expect(reply.headers.getSetCookie()[0]).toMatch(/^__Host-console-session=.*HttpOnly; Secure; SameSite=Lax/);
  const home = await user.get('/console');
  expect(home.text).toContain('Nothing to pack');
  expect(home.headers.get('content-security-policy')).toMatch(/^default-src 'none'; style-src 'sha256-/);
  expect((await page.submit('Sign in', { code })).text).toContain('no longer works');

  stack.clock.advance(15 * DAY);
  expect((await user.get('/console/orders')).text).toContain('Email me a code');
});

test('a code dies after five tries or ten minutes, and a stranger is told what a user is', async () => {
  const { merchantKey } = await stack.addMerchant(WITH_CONSOLE);
  const [tried, late, stranger] = await Promise.all(
    [OWNER, STAFF, 'nobody@demo.example'].map((email) => askForCode(merchantKey, email)),
  );
  expect([stranger.page.text, stranger.code]).toEqual([tried.page.text, undefined]);
  await Promise.all(Array.from({ length: 5 }, () => tried.page.submit('Sign in', { code: '1' })));
  expect((await tried.page.submit('Sign in', { code: tried.code })).text).toContain('no longer works');
  stack.clock.advance(11 * MINUTE);
  expect((await late.page.submit('Sign in', { code: late.code })).text).toContain('no longer works');
});

describe('every route', () => {
  const OPEN = ['POST /console/sign-in', 'GET /console/code', 'POST /console/code'];
  const FOR_STAFF = [
    'GET /console',
    'GET /console/account',
    'POST /console/sign-out',
    'GET /console/orders',
    'POST /console/orders/find',
    'GET /console/orders/slips',
    'GET /console/orders/ship-many',
    'GET /console/orders/ship-many/sheet',
    'POST /console/orders/ship-many',
    'GET /console/orders/:id',
    'GET /console/orders/:id/slip',
    'GET /console/orders/:id/invoice',
    'POST /console/orders/:id/ship',
    'POST /console/orders/:id/parcels/:parcel',
    'POST /console/orders/:id/parcels/:parcel/delivered',
  ];
  const routes = createConsole()
    .routes.map(({ method, path }) => `${method} ${path}`)
    .filter((route) => !route.startsWith('ALL') && !OPEN.includes(route))
    // Signing out must come last.
    .sort((a, b) => Number(a.endsWith('sign-out')) - Number(b.endsWith('sign-out')));
  const PRIVATE = /Assam tea|Lake Road|SECRET5/;
  let shop, order, owner, people, before;

  /** All that the shop has stored, but for who is signed in and what they have looked at. */
  async function stored() {
    const tables = await Promise.all(['merchants', 'orders', 'products', 'admin'].map(stack.scan));
    const ofShop = tables.flat().filter(({ pk }) => pk.startsWith(`${shop.merchantKey}#`));
    return ofShop.filter(({ pk }) => !/#(sessions|audit|sign-in)$/.test(pk));
  }

  async function person(merchantKey, email) {
    const user = await signIn(stack, merchantKey, email);
    return { ...user, token: await user.csrf() };
  }

  function call(user, route, { merchantKey = shop.merchantKey, ...init } = {}) {
    const [method, pattern] = route.split(' ');
    const id = pattern.includes('/orders/') ? order.invoiceNumber : 'tea';
    const path = pattern.replace(':id', id).replace(':option', 'standard').replace(/:\w+/g, '1');
    const url = merchantKey ? `${path}?merchantKey=${merchantKey}` : path;
    const fields = {
      csrf: user.token,
      merchantKey: shop.merchantKey,
      code: 'SECRET5',
      seen: '0',
      amount: '1',
    };
    return method === 'GET' ? user.get(url) : user.post(url, fields, init);
  }

  beforeAll(async () => {
    const users = [...WITH_CONSOLE.console.users, { email: 'gone@demo.example', role: 'owner' }];
    shop = await newShopper(stack, { console: { users } });
    const { merchantKey } = shop;
    const other = await stack.addMerchant(WITH_CONSOLE);
    order = await shop.paidOrder();
    await stack.cli(['discounts', 'add', 'SECRET5', '--percent', '5', '--merchant', merchantKey]);
    const [staff, removed, rival] = await Promise.all([
      person(merchantKey, STAFF),
      person(merchantKey, 'gone@demo.example'),
      person(other.merchantKey, OWNER),
    ]);
    owner = await person(merchantKey, OWNER);
    people = { stranger: visitor(stack), staff, removed, rival };
    await stack.addMerchant({ merchantKey, ...WITH_CONSOLE });
    await owner.get('/console');
    await stack.idle();
    before = await stored();
  });

  test.each(routes)('%s', async (route) => {
    const { stranger, staff, removed, rival } = people;
    const isPost = route.startsWith('POST');
    for (const user of [stranger, removed, rival]) {
      const { status, text } = await call(user, route);
      expect([status, text]).toEqual(
        isPost
          ? [401, expect.stringContaining('signed out')]
          : [200, expect.stringContaining('Email me a code')],
      );
    }
    // The other shop's owner is signed in there, and names this shop's things.
    const atHome = await call(rival, route, { merchantKey: '' });
    expect(atHome.status).toBeLessThan(500);
    expect(atHome.text.replace('no code "SECRET5"', '')).not.toMatch(PRIVATE);
    if (route.includes('/orders/:id')) expect([400, 404]).toContain(atHome.status);

    const { status } = await call(staff, route);
    expect(status === 403 ? 'owner' : status < 500 && 'staff').toBe(
      FOR_STAFF.includes(route) ? 'staff' : 'owner',
    );
    if (!isPost) return expect((await call(owner, route)).status).not.toBe(403);
    expect((await call({ ...owner, token: rival.token }, route)).status).toBe(403);
    expect((await call(owner, route, { headers: { origin: 'https://else.example' } })).status).toBe(403);
  });

  test('none of that changed the shop', async () => {
    expect(routes).toEqual(expect.arrayContaining(FOR_STAFF));
    const withoutChecks = (items) => items.map(({ version, checkedAt, nextCheckAt, dueAt, ...item }) => item);
    expect(withoutChecks(await stored())).toEqual(withoutChecks(before));
    expect(stack.payu.refunds(shop.merchantKey)).toEqual([]);
  });
});
