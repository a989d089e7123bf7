import { applyOrderRefund, planOrderRefund } from '../../../functions/admin/orders/refund';
import type { RefundRequest } from '../../../functions/orders/refund';
import { formatMoney } from '../../../functions/platform/money';
import { type AdminOptions, openAdmin } from '../context';
import { confirm, print, printable } from '../terminal';

export interface RefundOptions extends AdminOptions, Omit<RefundRequest, 'lines'> {
  line?: RefundRequest['lines'];
  yes?: boolean;
}

const STATE_WORDS = {
  requested: 'is with PayU, which has not listed it yet',
  pending: 'is queued at PayU',
  succeeded: 'is complete',
  failed: 'failed at PayU; run the command again to retry',
};

export async function runRefund(id: string, options: RefundOptions): Promise<void> {
  const context = await openAdmin(options);
  const plan = await planOrderRefund(context, id, { ...options, lines: options.line });
  const { order, refund } = plan;
  const items = refund.lines?.map(({ index, quantity }) => `${quantity} × ${order.bill.lines[index]?.name}`);
  const forItems = items?.length
    ? printable(` (${items.join(', ')}${refund.restock ? ', to restock' : ''})`)
    : '';
  const what = `${formatMoney(refund.amount, order.bill.currency)} of payment ${refund.payuId} on order ${order.invoiceNumber}${forItems}`;
  if (!plan.isRepeat) await confirm(options, `Refund ${what}?`);

  const result = await applyOrderRefund(context, plan);
  const repeatNote =
    'It was asked for before and is made only once, so nothing more is refunded. For another refund, give a new --reference.';
  print(options, result, [
    `The refund of ${what} ${STATE_WORDS[result.state]}.`,
    ...(result.repeat ? [repeatNote] : []),
  ]);
  if (result.state === 'failed') process.exitCode = 1;
}
