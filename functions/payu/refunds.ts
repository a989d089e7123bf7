import * as z from 'zod';
import { runCommand } from './command';
import { fromPayuAmount, toPayuAmount } from './formats';
import { failure, type PayuSession, readAs } from './gateway';

const action = z.object({
  request_id: z.string(),
  action: z.string().toLowerCase(),
  status: z.string().toLowerCase(),
  amt: z.string(),
  token: z.string().nullish(),
});

// An unknown id maps to a sentence in place of its actions.
const actionsById = z.record(z.string(), z.union([z.string(), z.record(z.string(), action)]));

/** Done, queued, waiting or already logged: PayU has this refund in hand, even where it labels the code a failure. */
const IN_HAND_CODES = new Set('100 101 102 106 109 112 122 123 126 127 225 226'.split(' '));

const REFUSALS: Partial<Record<string, string>> = {
  '105': 'the amount is more than can be refunded',
  '111': 'the payment is not in a state that can be refunded',
  '116': 'it does not know the payment',
  '214': 'the same amount was refunded in the last five minutes',
};

export interface PayuRefund {
  payuId: string;
  requestId: string;
  /** Ours, if we asked for the refund. */
  token: string | undefined;
  amount: number;
  state: 'pending' | 'succeeded' | 'failed';
}

/** Every refund of a payment, whether it was asked for here or in PayU's dashboard. */
export async function listRefunds(
  session: PayuSession,
  payuId: string,
  currency: string,
): Promise<PayuRefund[]> {
  const { transaction_details } = await runCommand(session, 'check_action_status', {
    var1: payuId,
    var2: 'payuid',
  });
  const actions = readAs(session, 'check_action_status', actionsById, transaction_details)[payuId];
  return Object.values(typeof actions === 'object' ? actions : {})
    .filter(({ action }) => action === 'refund')
    .map(({ request_id: requestId, token, amt, status }) => {
      const amount = fromPayuAmount(amt, currency);
      if (amount === undefined) throw failure(session, 'check_action_status', 'unknown');
      const state = status === 'success' ? 'succeeded' : status.startsWith('fail') ? 'failed' : 'pending';
      return { payuId, requestId, token: token ?? undefined, amount, state };
    });
}

/** PayU takes each token once, so a repeat is harmless. Returns why it refused, if it did. */
export async function requestRefund(
  session: PayuSession,
  { payuId, token, amount, currency }: { payuId: string; token: string; amount: number; currency: string },
): Promise<{ refusal?: string }> {
  const vars = { var1: payuId, var2: token, var3: toPayuAmount(amount, currency) };
  const { status, error_code, msg } = await runCommand(session, 'cancel_refund_transaction', vars);
  const code = error_code ?? '';
  if (status === '1' || IN_HAND_CODES.has(code) || /token already used/i.test(msg ?? '')) return {};
  return { refusal: REFUSALS[code] ?? `it gave error code ${code || 'none'}` };
}
