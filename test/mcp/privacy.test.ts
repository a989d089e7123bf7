import { MINUTE } from '../../functions/platform/clock';
import { TABLES } from '../../functions/platform/topology';
import { later, newShopper, TEA } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack;
beforeAll(async () => (stack = await startTestStack({ demo: false })));
afterAll(() => stack.stop());

test('no buyer detail or secret reaches a result, a page, a log, a queue or a plain attribute', async () => {
  const buyer = {
    firstName: 'MarkFirst',
    lastName: 'MarkLast',
    email: 'bounce+markmail@shop.example',
    phone: '9812345670',
    address: {
      line1: 'MarkStreet',
      line2: 'MarkFloor',
      city: 'MarkCity',
      state: 'Karnataka',
      postalCode: '563 217',
      country: 'IN',
    },
  };
  const webhookSecret = Buffer.from('MarkWebhookSecretOf24Byt').toString('base64');
  const credentials = { clientId: 'MarkClientId', clientSecret: 'MarkClientSecret', salt: 'MarkSalt' };
  const secrets = { ...credentials, webhookSecrets: [{ secret: `whsec_${webhookSecret}` }] };
  const file = {
    notifications: { buyerEmails: true, merchantEmails: ['owner@shop.example'] },
    gst: { gstin: '29AAAAA0000A1ZY', legalName: 'Shop', address: '1 Test Street' },
  };
  const { client, merchantKey } = await newShopper(stack, file, { secrets });

  const seen = [client.getInstructions(), client.tools];
  const call = async (tool, args) => seen.at(seen.push(await client.call(tool, args)) - 1).structuredContent;
  const visit = async (url, init) => seen.push(await (await fetch(url, init)).text());

  const { buyerRef } = await call('requestBuyerDetails', { items: TEA });
  await call('submitBuyerDetails', { ...buyer, email: 'markmail', MarkField: 1 });
  await call('submitBuyerDetails', { ...buyer, buyerRef });
  await call('quoteCart', { items: TEA, buyerRef });
  const args = {
    items: TEA,
    buyerRef,
    amount: 20000,
    idempotencyKey: buyer.email,
    description: `For ${buyer.firstName}`,
  };
  stack.payu.fail('createLink', 'http500');
  await call('createPaymentLink', args);
  const { invoiceNumber, payUrl } = await call('createPaymentLink', args);
  await visit(payUrl);

  stack.endpoint.behave(merchantKey, 500);
  stack.aws.ses.refuse('MessageRejected');
  await stack.payu.pay(invoiceNumber, { outcome: 'failure' });
  await stack.payu.pay(invoiceNumber);
  await stack.idle();
  stack.endpoint.behave(merchantKey, 'ok');
  stack.aws.ses.refuse();
  await later(stack, 2 * MINUTE);
  await call('emailOrderLinks', { email: buyer.email });
  await call('emailOrderLinks', { email: 'markmail' });
  await stack.cli(['orders', 'ship', invoiceNumber, '--merchant', merchantKey, '--carrier', 'DTDC']);
  await stack.idle();

  const { body, contentType } = stack.payu.webhooks.at(-1);
  const posted = { method: 'POST', body, headers: { 'content-type': contentType } };
  await visit(stack.payu.link(invoiceNumber).successUrl, posted);
  await visit(`${stack.url}/payu/notify?merchantKey=${merchantKey}`, { ...posted, body: `${body}&hash=bad` });
  await visit(payUrl);
  for (const tool of ['getPaymentLinkStatus', 'verifyPayment', 'cancelPaymentLink', 'getOrder'])
    await call(tool, { invoiceNumber });
  await call('getStoreInfo');
  const resources = [];
  for (const { uri } of (await client.listResources()).resources)
    resources.push(await client.readResource({ uri }));

  expect(stack.events(merchantKey)[0]).toMatchObject({ data: { buyer } });
  const emails = stack.emails(merchantKey);
  expect(emails.find(({ to }) => to === buyer.email).text).toContain('MarkStreet');
  expect(stack.logs.join()).toContain('Address suppressed');
  const places = {
    seen,
    logs: stack.logs,
    tables: await Promise.all(Object.keys(TABLES).map(stack.scan)),
    merchantEmails: emails.filter(({ to }) => to !== buyer.email),
    emailTags: emails.map(({ tags }) => tags),
    queues: stack.awsCalls.filter(({ service }) => service === 'sqs'),
  };
  const marker = new RegExp(
    `mark(first|last|mail|street|floor|city|field|client|salt)|9812345670|563 217|${webhookSecret}`,
    'gi',
  );
  for (const [place, content] of Object.entries({ ...places, resources })) {
    expect({ place, isEmpty: content.length === 0, found: JSON.stringify(content).match(marker) }).toEqual({
      place,
      isEmpty: false,
      found: null,
    });
  }
  // The state must be a real one, and the widget's source lists them all.
  expect(JSON.stringify(places)).not.toContain(buyer.address.state);
});

test("one merchant's key reaches nothing of another's", async () => {
  const owner = await newShopper(stack);
  const stranger = await newShopper(stack, {}, { feed: 'id,name,price\npen,Pen,200\n' });
  const { invoiceNumber, args, payUrl } = await owner.order();
  const codeOf = async (tool, input) => (await stranger.ask(tool, input)).errorCode;
  const pen = [{ productId: 'pen', quantity: 1 }];

  expect(await stranger.ask('listProducts', { searchQuery: 'assam' })).toMatchObject({ products: [] });
  expect(await codeOf('getProduct', { productId: 'tea' })).toBe('PRODUCT_NOT_FOUND');
  expect(await codeOf('createPaymentLink', { ...args, items: pen })).toBe('BUYER_REF_INVALID');
  expect(await stranger.fillForm({ buyerRef: args.buyerRef, firstName: 'Other' })).toBeUndefined();
  for (const tool of ['getPaymentLinkStatus', 'verifyPayment', 'cancelPaymentLink']) {
    expect(await codeOf(tool, { invoiceNumber })).toBe('INVOICE_NOT_FOUND');
  }
  expect((await fetch(payUrl.replace(owner.merchantKey, stranger.merchantKey))).status).toBe(404);
  expect((await stranger.order({ items: pen, idempotencyKey: args.idempotencyKey })).invoiceNumber).not.toBe(
    invoiceNumber,
  );

  await stack.payu.pay(invoiceNumber);
  expect(await stack.payu.resend({ ...stack.payu.webhooks.at(-1), merchantKey: stranger.merchantKey })).toBe(
    401,
  );
  await stack.idle();
  expect([owner.heard({ invoiceNumber }), stack.events(stranger.merchantKey)]).toEqual([['order.paid'], []]);
});
