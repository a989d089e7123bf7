import { setTimeout as sleep } from 'node:timers/promises';
import { startCli } from '../support/cli';
import { FEED } from '../support/shopper';
import { startTestStack } from '../support/stack';

let stack;
beforeAll(async () => void (stack = await startTestStack({ demo: false })), 60_000);
afterAll(() => stack.stop());

test.each([
  {
    reading: 'the usual one',
    stdin: 'y\ny\n',
    link: { amount: 7495, throughConnector: true },
    saw: {
      paise: /^Kept/,
      retryTxnId: /^Fresh/,
      webhook: /^Arrived/,
      paidStatus: /"active"/,
      detailsShown: /^Shown/,
    },
  },
  {
    reading: 'another',
    switches: {
      paise: 'truncate',
      retryTxnId: 'reused',
      webhookSecret: 'unknown',
      duplicateHttpStatus: 409,
      minimumExpiryMinutes: 5,
    },
    stdin: 'n\n',
    link: { amount: 20000, throughConnector: true },
    saw: {
      paise: /^Changed ₹1.50 to ₹1\./,
      retryTxnId: /^Reused/,
      webhook: /^None/,
      duplicate: /409/,
      minimumExpiry: /refused/,
      detailsShown: /^Not shown/,
      redirect: /not settled/,
    },
  },
  {
    reading: 'the usual one, for a suspended shop',
    file: { status: 'inactive' },
    link: { amount: 150, throughConnector: false },
    saw: { verification: /^Captured ₹1.50/, webhook: /not settled/, rateLimits: /not settled/ },
  },
])(
  'a sandbox order reports which reading of PayU it met: $reading',
  async ({ switches, file, stdin, link, saw }) => {
    stack.payu.reset();
    Object.assign(stack.payu.switches, switches);
    const { merchantKey } = await stack.addMerchant(file, { feed: FEED });
    const run = startCli(['merchant', 'check', merchantKey, '--sandbox-order', '--json'], { stack, stdin });
    const ended = run.done.then(({ stderr }) => Promise.reject(new Error(`It ended early: ${stderr}`)));
    while (!run.output.stderr.includes('Waiting')) await Promise.race([sleep(50), ended]);
    const url = /window: (\S+)/.exec(run.output.stderr)[1];
    await stack.payu.pay(url, { outcome: 'failure' });
    await stack.payu.pay(url);

    const { code, stdout } = await run.done;
    const { sandboxOrder } = JSON.parse(stdout);
    expect({ code, ...sandboxOrder }).toMatchObject({ code: 0, ...link });
    for (const [point, pattern] of Object.entries(saw))
      expect(sandboxOrder.findings.find((finding) => finding.point === point).saw ?? 'not settled').toMatch(
        pattern,
      );
    expect(stack.payu.links(merchantKey).filter(({ payable }) => payable)).toEqual([]);
  },
  90_000,
);
