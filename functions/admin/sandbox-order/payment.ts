import { wasWebhookCounted } from '../../merchants/quota';
import { readOrder } from '../../orders/store';
import { listAttempts, type ListedAttempt } from '../../payu/attempts';
import { runCommand } from '../../payu/command';
import { PayuError } from '../../payu/errors';
import { readLink } from '../../payu/links';
import { verifyPayment } from '../../payu/payments';
import { MINUTE, SECOND } from '../../platform/clock';
import { formatMoney } from '../../platform/money';
import { openTable } from '../../platform/table';
import { UNUSED_ID } from '../merchants/check-payu';
import type { PlacedLink } from './connector';
import { type SandboxContext, rawLinkStatus } from './context';

const POLL_MS = 3 * SECOND;
const WEBHOOK_WAIT_MS = 10 * SECOND;

/** Every attempt on the link once one has succeeded, or none if the time runs out. */
export async function awaitPayment(
  sandbox: SandboxContext,
  { invoiceNumber }: PlacedLink,
  minutes: number,
): Promise<ListedAttempt[]> {
  const { session, runtime, merchant } = sandbox;
  const createdAt = runtime.clock.now();
  const invoice = {
    invoiceNumber,
    currency: merchant.currency,
    createdAt,
    expiresAt: createdAt + minutes * MINUTE,
  };
  let collectedAt: number | undefined;
  for (; runtime.clock.now() < invoice.expiresAt; await runtime.clock.sleep(POLL_MS)) {
    try {
      if ((await readLink(session, invoice))?.hasCollected) collectedAt ??= runtime.clock.now();
      const { attempts, failure } = await listAttempts(session, invoice);
      if (failure) throw failure;
      if (!attempts.some(({ status }) => status === 'success')) continue;
      const lag = Math.round((runtime.clock.now() - (collectedAt ?? Infinity)) / SECOND);
      sandbox.observed.txnsLag =
        lag * SECOND >= POLL_MS ? `About ${lag} seconds behind the link's total` : 'None seen';
      return attempts;
    } catch (error) {
      // One lost reply is no reason to abandon a payment that the operator is in the middle of.
      if (!(error instanceof PayuError) || error.failure === 'auth') throw error;
    }
  }
  return [];
}

/** True if `verify_payment` ties the payment to this link and amount, as every order needs it to. */
export async function inspectPayment(
  sandbox: SandboxContext,
  link: PlacedLink,
  attempts: ListedAttempt[],
): Promise<boolean> {
  const { session, observed, merchant } = sandbox;
  const { txnId = '', payuId } = attempts.find(({ status }) => status === 'success') ?? {};
  observed.paidStatus = await rawLinkStatus(sandbox, link.invoiceNumber);
  if (attempts.length > 1) {
    const isReused = new Set(attempts.map((attempt) => attempt.txnId)).size < attempts.length;
    observed.retryTxnId = isReused ? 'Reused by the next attempt' : 'Fresh for each attempt';
  }

  const payment = await verifyPayment(session, txnId, merchant.currency);
  const differences = Object.entries({
    status: payment?.outcome === 'captured',
    mihpayid: payment?.payuId === payuId,
    udf1: payment?.udf1 === link.invoiceNumber,
    transaction_amount: payment?.amount === link.amount,
  }).flatMap(([field, matches]) => (matches ? [] : field));
  observed.verification =
    differences.length === 0
      ? `Captured ${formatMoney(link.amount, merchant.currency)}, with the listed mihpayid and our udf1`
      : `These did not match: ${differences.join(', ')}`;

  const batch = await runCommand(session, 'verify_payment', { var1: `${txnId}|${UNUSED_ID}` });
  const found = (batch.transaction_details as Partial<Record<string, Record<string, string>>> | null)?.[
    txnId
  ];
  observed.partlyFound = `status ${batch.status}, ${found ? 'with' : 'without'} the payment that exists`;
  if (Number(found?.additional_charges) > 0)
    observed.fee = `${found?.additional_charges} added: amt ${found?.amt}, transaction_amount ${found?.transaction_amount}`;
  return differences.length === 0;
}

/**
 * The notify function charges a PayU check to the invoice number, and only for an event whose hash is valid.
 * That counter (see `spendPayuCheck`) is the one trace of a webhook that an operator can read.
 */
export async function sawWebhook(
  { runtime, merchant }: SandboxContext,
  invoiceNumber: string,
  since: number,
): Promise<boolean> {
  const { clock } = runtime;
  const orders = openTable(runtime, 'orders');
  // Counters go by the deployment's clock, which may differ from this machine's.
  const { createdAt = since } = (await readOrder(orders, merchant.merchantKey, invoiceNumber)) ?? {};
  for (const end = clock.now() + WEBHOOK_WAIT_MS; clock.now() < end; await clock.sleep(SECOND)) {
    const latest = createdAt + clock.now() - since;
    for (let time = createdAt - (createdAt % MINUTE); time <= latest; time += MINUTE) {
      if (await wasWebhookCounted(orders, merchant, invoiceNumber, time)) return true;
    }
  }
  return false;
}
