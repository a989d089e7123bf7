import * as z from 'zod';
import { runCommand } from './command';
import { fromPayuAmount, fromPayuTime } from './formats';
import { type PayuSession, readAs } from './gateway';

const transaction = z.object({
  mihpayid: z.string().trim(),
  status: z.string().toLowerCase(),
  txnid: z.string().nullish(),
  unmappedstatus: z.string().nullish(),
  udf1: z.string().nullish(),
  // `amt` moves with offers and fees; this is what the merchant asked for.
  transaction_amount: z.string().nullish(),
  amount: z.string().nullish(),
  addedon: z.string().nullish(),
});

export interface PayuPayment {
  payuId: string;
  txnId: string;
  /** An authorisation with no capture counts as pending. `initiated` means only that PayU's page was opened. */
  outcome: 'captured' | 'pending' | 'initiated' | 'failed';
  unmappedStatus: string;
  udf1: string | undefined;
  amount: number | undefined;
  startedAt: number | undefined;
}

function outcomeOf(status: string, unmappedStatus: string): PayuPayment['outcome'] {
  if (status === 'success') return unmappedStatus === 'captured' ? 'captured' : 'pending';
  if (status.startsWith('fail')) return 'failed';
  return unmappedStatus === 'initiated' ? 'initiated' : 'pending';
}

function toPayment(found: z.output<typeof transaction>, amount: number | undefined): PayuPayment {
  const unmappedStatus = found.unmappedstatus ?? found.status;
  const outcome = outcomeOf(found.status, unmappedStatus.toLowerCase());
  return {
    payuId: found.mihpayid,
    txnId: found.txnid ?? '',
    outcome,
    unmappedStatus: outcome === 'captured' ? outcome : unmappedStatus,
    udf1: found.udf1 ?? undefined,
    amount,
    startedAt: fromPayuTime(found.addedon),
  };
}

/** One txnid a call: PayU documents neither its batch limit nor its reply when only some are found. */
export async function verifyPayment(
  session: PayuSession,
  txnId: string,
  currency: string,
): Promise<PayuPayment | undefined> {
  const { transaction_details } = await runCommand(session, 'verify_payment', { var1: txnId });
  const found = readAs(session, 'verify_payment', z.record(z.string(), transaction), transaction_details)[
    txnId
  ];
  if (!found || found.status === 'not found') return undefined;
  return toPayment({ ...found, txnid: txnId }, fromPayuAmount(found.transaction_amount, currency));
}

/** By PayU's own id, which tells apart the attempts that share one txnid. */
export async function checkPayment(
  session: PayuSession,
  payuId: string,
  currency: string,
): Promise<PayuPayment | undefined> {
  const { status, transaction_details } = await runCommand(session, 'check_payment', { var1: payuId });
  if (status !== '1') return undefined;
  const found = readAs(session, 'check_payment', transaction, transaction_details);
  return toPayment(found, fromPayuAmount(found.transaction_amount ?? found.amount, currency));
}
