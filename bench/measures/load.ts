import assert from 'node:assert/strict';
import { inParallel } from '../../functions/platform/parallel';
import type { Harness } from '../harness/harness';
import { installShops, keyOf, priceOf } from '../harness/many-shops';
import { buy, type Purchase } from '../harness/shopper';
import { type Distribution, distributionOf } from '../harness/statistics';

const MERCHANTS = 1000;
const CHECKOUTS = 2000;
const AT_ONCE = 50;
const CART = { searchQuery: 'tea', lines: 1, quantity: 2 };

export interface LoadFigures {
  errors: number;
  firstError?: string;
  checkoutMs: Distribution;
  /** Peak memory of the single MCP process, after one and after two checkouts per merchant. */
  mcpPeakMb: { afterOneEach: number; afterTwoEach: number };
}

interface PaidEvent {
  type: string;
  data: { invoiceNumber: string; amount: number; taxInvoiceNumber?: string; buyer?: { email: string } };
}

/** Checks PayU's ledger, the merchant's endpoint and the buyer's mail, so that it does not rely on chatshop's own replies. */
function checkOutcome({ stack }: Harness, { merchantKey, invoiceNumber, amount, email }: Purchase): void {
  const { account, attempts } = stack.payu.link(invoiceNumber);
  assert.deepEqual([account.merchantKey, attempts.map((attempt) => attempt.amount)], [merchantKey, [amount]]);
  const received = (stack.endpoint.events(merchantKey) as PaidEvent[])
    .filter(({ data }) => data.invoiceNumber === invoiceNumber)
    .map(({ type, data }) => `${type} ${data.amount} ${data.buyer?.email} ${Boolean(data.taxInvoiceNumber)}`);
  assert.deepEqual([...new Set(received)], [`order.paid ${amount} ${email} true`]);
  const receipts = stack.aws.ses.emails(merchantKey).filter(({ to }) => to === email);
  assert.deepEqual(
    receipts.map(({ text, attachments }) => [text.includes(invoiceNumber), attachments.length]),
    [[true, 1]],
  );
}

export async function measureLoad(harness: Harness): Promise<LoadFigures> {
  const purchases: Purchase[] = [];
  const errors: string[] = [];
  const times: number[] = [];
  const shops = Array.from({ length: CHECKOUTS }, (_, index) => index % MERCHANTS);
  // Just enough, so that a unit or a use that is counted twice fails a checkout.
  const codeUses = CHECKOUTS / MERCHANTS;
  await installShops(harness, MERCHANTS, { units: codeUses * CART.quantity, codeUses });
  await harness.stopInstances();
  const { invocations } = await harness.record(() =>
    inParallel(shops, AT_ONCE, async (shop) => {
      const startedAt = performance.now();
      try {
        const purchase = await buy(harness.stack, keyOf(shop), CART);
        assert.equal(purchase.subtotal, priceOf(shop) * CART.quantity);
        purchases.push(purchase);
        times.push(performance.now() - startedAt);
      } catch (error) {
        errors.push(String(error));
      }
    }),
  );
  for (const purchase of purchases) {
    try {
      checkOutcome(harness, purchase);
    } catch (error) {
      errors.push(String(error));
    }
  }

  const served = invocations.filter(({ name }) => name === 'mcp');
  const [halfway, last] = [served[Math.floor(served.length / 2)], served.at(-1)];
  return {
    errors: errors.length,
    firstError: errors[0],
    checkoutMs: distributionOf(times),
    mcpPeakMb: { afterOneEach: halfway?.peakMb ?? NaN, afterTwoEach: last?.peakMb ?? NaN },
  };
}
