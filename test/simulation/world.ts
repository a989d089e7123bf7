import { parseMerchant } from '../../functions/merchants/merchant';
import { DAY, HOUR, MINUTE, SECOND, systemClock } from '../../functions/platform/clock';
import { FUNCTIONS, QUEUES, TABLES } from '../../functions/platform/topology';
import { KEY_ARN } from '../../local/aws/kms';
import { queueUrl, resourceName } from '../../local/aws/names';
import { CONFIGURATION_SET, MAIL_FROM } from '../../local/aws/ses';
import { createMissingTables } from '../../local/aws/tables';
import { storeMerchant } from '../../local/install-merchant';
import { createPayuSimulator } from '../../local/payu/simulator';
import { drawSwitches } from '../../local/payu/switches';
import { stageSettings } from '../../local/settings';
import { createAws, ENDPOINT } from './aws';
import { addCode } from './discounts';
import { FAULTS } from './faults';
import { YEAR_END } from './invoice-invariants';
import { createLambda } from './lambda';
import { createMerchant } from './merchant';
import { createOrderStore, STORE_URL } from './store';
import { createTimeline } from './timeline';

export const RETENTION_DAYS = 4;
export const MERCHANT_EMAIL = 'owner@shop.example';
const WEBHOOK_URL = `${ENDPOINT}/merchant`;
const CREDENTIALS = { clientId: 'client', clientSecret: 'client-secret', salt: 'salt' };
const GST_SELLER = {
  gst: { gstin: '29AAAAA0000A1ZY', legalName: 'Shop', address: '1 Test Street' },
  tax: { defaultRatePercent: 5 },
};
const VISIBILITY_MS = 6 * FUNCTIONS['order-worker'].timeoutSeconds * SECOND;
/** Every run meets about this many kinds of outside call. Later kinds are rare, so are struck far more readily. */
const COMMON_SITES = 25;

const env = {
  ...Object.fromEntries(
    Object.values(FUNCTIONS).flatMap(({ settings }) => settings.map((name) => [name, 'unused'])),
  ),
  ...stageSettings({ url: ENDPOINT }),
  ...Object.fromEntries(Object.entries(TABLES).map(([name, { setting }]) => [setting, resourceName(name)])),
  ...Object.fromEntries(
    Object.entries(QUEUES).map(([name, { setting }]) => [setting, queueUrl(ENDPOINT, resourceName(name))]),
  ),
  BUYER_KEY_ID: KEY_ARN,
  // No function rechecks prices with a store, so the stored catalog is used.
  CATALOG_LOOKUP_FUNCTION: undefined,
  MAIL_FROM,
  MAIL_CONFIGURATION_SET: CONFIGURATION_SET,
};

async function openShop(aws, world) {
  const runtime = { env, aws: aws.clientOptions(({ run }) => run()), clock: systemClock };
  world.runtime = runtime;
  await createMissingTables(runtime.aws);
  // WooCommerce is sent no sandbox order.
  const environment = world.store ? 'production' : 'sandbox';
  const merchant = parseMerchant({
    merchantKey: 'shop',
    name: 'Shop',
    support: { email: 'help@shop.example' },
    privacyPolicyUrl: 'https://shop.example/privacy',
    payu: { environment, merchantId: '1' },
    catalog: { source: world.store?.source ?? { kind: 'feed', channel: 'push' }, schedule: 'manual' },
    ...(world.hasGst && GST_SELLER),
    handoff: { webhookUrl: WEBHOOK_URL, retentionDays: RETENTION_DAYS, store: world.store && true },
    notifications: world.notifications,
    quotas: world.random.chance(0.3) ? { addressHolds: 2, addressCodePercent: 50 } : undefined,
  });
  const webhookSecrets = [{ secret: `whsec_${'a'.repeat(32)}` }];
  await storeMerchant(runtime, merchant, {
    payments: { payu: { [environment]: CREDENTIALS }, webhookSecrets },
    store: world.store?.secrets,
  });
  world.code = await addCode(world.random, runtime, merchant);
  const seller = createMerchant(world, runtime);
  await seller.sendFeed({ recounted: false });
  return seller;
}

function httpEvent(method, target, headers, body) {
  const { pathname, search, host } = new URL(target, ENDPOINT);
  const requestContext = { http: { method, sourceIp: '127.0.0.1' } };
  return {
    rawPath: pathname,
    rawQueryString: search.slice(1),
    headers: { host, ...headers },
    body,
    requestContext,
  };
}

/** One merchant's deployment, PayU and the merchant's server, under the weather that the seed draws. */
export async function createWorld(random, { hasStore, onFault, onCall }) {
  const hasGst = random.chance(0.5);
  // The financial year ends while buyers are paying, or before their late payments and refunds.
  const start = YEAR_END - random.between(0, hasGst ? random.pick([MINUTE, 5 * MINUTE, DAY]) : DAY);
  const timeline = createTimeline(start);
  const faultRate = random.pick([0, 0.01, 0.03, 0.03, 0.08, 0.08, 0.15]);
  const world = {
    timeline,
    random,
    hasGst,
    notifications: random.pick([
      undefined,
      undefined,
      { buyerEmails: true },
      { buyerEmails: true, merchantEmails: [MERCHANT_EMAIL] },
    ]),
    isCalm: faultRate === 0,
    /** The merchant's server is down until then. */
    outageEndsAt: start + random.pick([0, 0, 0, 0, 0, 10 * MINUTE, 5 * HOUR, 2 * DAY]),
    /** PayU verifies nothing until then, as when a salt has been changed in its dashboard alone. */
    verifiesFrom: random.chance(0.06) ? start + 30 * HOUR : 0,
    violations: [],
    received: [],
    lateLinks: new Set(),
    afterPayuCall: () => undefined,
  };

  const sitesMet = new Set();
  function drawFault(site) {
    onCall(site);
    const isRare = !sitesMet.has(site) && sitesMet.add(site).size > COMMON_SITES;
    // The storm eases once the buyers have left and ends before the run does, so that everything can settle.
    const age = timeline.now() - start;
    const rate = age < HOUR ? faultRate : age < 6 * DAY ? faultRate / 4 : 0;
    if (!random.chance(isRare && rate > 0 ? 0.4 : rate)) return undefined;
    const fault = random.pick(FAULTS);
    onFault(site, fault);
    return fault;
  }

  const aws = createAws(timeline, {
    indexLagMs: () => (!world.isCalm && random.chance(0.2) ? random.between(0, 3 * MINUTE) : 0),
    onWrite(before, after) {
      if (before?.paidAt && after?.paidAt !== before.paidAt)
        world.violations.push('A paid order stopped being paid.');
      scheduleTick();
    },
  });
  if (hasStore) {
    world.store = createOrderStore(world, ({ headers, body }) => {
      void invoke('store-webhook', httpEvent('POST', '/store/webhook?merchantKey=shop', headers, body));
    });
  }
  const merchant = await openShop(aws, world);

  const payu = createPayuSimulator({
    clock: timeline,
    origin: ENDPOINT,
    random: random.next,
    switches: drawSwitches(random.next),
    // Dropped, repeated, and delayed by enough to arrive out of order.
    async sendWebhook({ contentType, body }) {
      const copies = random.pick([0, 0, 1, 1, 1, 2, 3]);
      const event = httpEvent('POST', '/payu/notify?merchantKey=shop', { 'content-type': contentType }, body);
      for (let copy = 0; copy < copies; copy++) {
        timeline.after(
          random.between(1, random.pick([SECOND, 5 * MINUTE])),
          () => void invoke('notify', event),
        );
      }
      return copies > 0 ? 200 : 504;
    },
  });
  payu.setAccount({ merchantKey: 'shop', merchantId: '1', key: 'shop', ...CREDENTIALS });

  function outside(url, init) {
    if (url.startsWith(STORE_URL)) return world.store.outside(url, init);
    if (url === WEBHOOK_URL) {
      const run = async () => {
        if (timeline.now() < world.outageEndsAt) return new Response(null, { status: 503 });
        world.received.push({ ...JSON.parse(init.body), receivedAt: timeline.now() });
        return new Response(null);
      };
      return { site: 'merchant webhook', run };
    }
    const path = new URL(url).pathname.replace(/[A-Z0-9]{16}/, '…');
    const command = init.body?.get?.('command');
    async function run({ late }) {
      if (command && timeline.now() < world.verifiesFrom)
        return Response.json({ status: 0, msg: 'Invalid Hash.' });
      if (late && path === '/payment-links') world.lateLinks.add(JSON.parse(init.body).invoiceNumber);
      const response = await payu.handle(new Request(url, init));
      world.afterPayuCall();
      return response;
    }
    return { site: `PayU ${command ?? `${init.method} ${path}`}`, run };
  }

  function onLog(line, { name, wasStruck }) {
    if (line.includes('Private')) world.violations.push(`${name} logged a buyer's details.`);
    if (line.includes('"ERROR"') && !wasStruck)
      world.violations.push(`${name} failed with no fault: ${line}`);
  }
  const invoke = createLambda({ timeline, random, aws, env, drawFault, outside, onLog });

  async function pollQueue() {
    const queue = aws.sqs.queues.orders;
    const batch = aws.sqs.receive(queue, QUEUES.orders.batchSize, VISIBILITY_MS);
    if (batch.length === 0) return;
    timeline.after(VISIBILITY_MS, () => void pollQueue());
    const result = await invoke('order-worker', {
      Records: batch.map(({ id, body }) => ({ messageId: id, body })),
    });
    for (const message of batch) {
      const isDone = result?.batchItemFailures.every(({ itemIdentifier }) => itemIdentifier !== message.id);
      // SQS delivers at least once.
      if (isDone && !random.chance(faultRate)) queue.messages.delete(message);
    }
  }
  aws.sqs.onMessage(() => timeline.after(random.between(1, 500), () => void pollQueue()));

  // Ticks come on the minute. One with nothing due does nothing, so days of those are skipped.
  let cancelTick;
  function scheduleTick() {
    cancelTick?.();
    const at = Math.ceil(Math.max(aws.nextDueAt(), timeline.now() + 1) / MINUTE) * MINUTE;
    cancelTick = timeline.after(at - timeline.now(), () => {
      void invoke('tick', {});
      scheduleTick();
    });
  }

  async function callTool(name, args, session) {
    const body = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: args, _meta: { 'openai/session': session } },
    });
    const reply = await invoke(
      'mcp',
      httpEvent('POST', '/mcp?merchantKey=shop', { 'content-type': 'application/json' }, body),
    );
    if (reply?.body.includes('Private')) world.violations.push(`${name} returned a buyer's details.`);
    return reply ? JSON.parse(reply.body).result.structuredContent : { errorCode: 'NO_ANSWER' };
  }

  return Object.assign(world, {
    aws,
    payu,
    merchant,
    callTool,
    openPage: (url) => invoke('pages', httpEvent('GET', url, {})),
  });
}
