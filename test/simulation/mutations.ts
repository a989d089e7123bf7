import { readFile } from 'node:fs/promises';

/** Safeguards to take out of the real code, one at a time, to show that the simulation notices. */
export const MUTATIONS = {
  'amount-check': {
    file: 'functions/orders/apply-payu-result.ts',
    cut: 'attempt.amount === order.bill.total',
    put: 'true',
  },
  'idempotency-claim': {
    file: 'functions/checkout/idempotency.ts',
    cut: 'conditionHeld(context.orders.client.send(put))',
    put: 'Promise.resolve(true)',
  },
  sweeper: {
    file: 'functions/handlers/tick.ts',
    cut: 'return allOrFirstFailure(',
    put: 'return Promise.resolve() ?? allOrFirstFailure(',
  },
  'look-before-deleting': {
    file: 'functions/jobs/delete-buyer-details.ts',
    cut: 'retentionDeadline(deps, order, now)',
    put: 'detailsNeededUntil(order)',
  },
  hold: {
    file: 'functions/checkout/obtain-link.ts',
    cut: 'holdStock(context, leased, content.stockView),',
    put: '',
  },
  'code-hold': {
    file: 'functions/checkout/obtain-link.ts',
    cut: 'holdCode(context, leased, content.code)',
    put: 'undefined',
  },
  'room-check': {
    file: 'functions/platform/pool.ts',
    cut: 'add?.room !== undefined',
    put: 'false',
  },
  'last-serial-repair': {
    file: 'functions/invoices/counter.ts',
    cut: 'if (counter) await storeSerial(',
    put: 'if (false) await storeSerial(',
  },
  'paid-once-guard': {
    file: 'functions/jobs/complete-checkout.ts',
    cut: '(each.paidBy ? undefined : { ...each, paidBy: invoiceNumber })',
    put: '({ ...each, paidBy: invoiceNumber })',
  },
  'paid-buyers-only-rule': {
    file: 'functions/jobs/buyer-email.ts',
    cut: "type !== 'order.needs_attention'",
    put: 'true',
  },
  'email-retry': {
    file: 'functions/jobs/emails/destination.ts',
    cut: 'retryForMs: 3 * DAY',
    put: 'retryForMs: 0',
  },
  'store-lookup': {
    file: 'functions/jobs/store.ts',
    cut: 'await store.find(saleKeyOf(order), storeSentAt)',
    put: 'undefined',
  },
  'store-attention': {
    file: 'functions/jobs/deliver-events.ts',
    cut: 'destination.onGivenUp?.(failed, result, now) ?? failed',
    put: 'failed',
  },
  'cancel-before-new-address': {
    file: 'functions/checkout/save-buyer-details.ts',
    cut: 'await closeOrder(context, current)',
    put: 'current',
  },
  'cancel-before-replace': {
    file: 'functions/checkout/payment-link.ts',
    cut: 'await closeOrder(context, current)',
    put: 'current',
  },
};

/** An esbuild plugin. It changes the bundle only, never the file. */
export function mutation(name) {
  const { file, cut, put } = MUTATIONS[name];
  return {
    name,
    setup(build) {
      build.onLoad({ filter: new RegExp(`${file.replaceAll('/', '.')}$`) }, async ({ path }) => {
        const source = await readFile(path, 'utf8');
        if (!source.includes(cut)) throw new Error(`${file} no longer contains "${cut}".`);
        return { contents: source.replace(cut, put), loader: 'ts' };
      });
    },
  };
}
