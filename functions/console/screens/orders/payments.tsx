import type { VNode } from 'preact';
import type { AdminContext } from '../../../admin/context';
import { type Attempt, captures, type Order, type Refund, refundedOf } from '../../../orders/order';
import { formatMoney } from '../../../platform/money';
import { formatTime } from '../../format';
import { Card } from '../../parts/blocks';
import { Form } from '../../parts/form';
import { itemsText, orderPath } from './words';

const PAYMENT_WORDS: Record<Attempt['outcome'], string> = {
  captured: 'Paid',
  pending: 'Payment under way',
  initiated: 'Opened the payment page',
  failed: 'Payment failed',
  unverified: 'Payment not confirmed',
};

const REFUND_WORDS: Record<Refund['state'], string> = {
  requested: 'Refund not confirmed by PayU',
  pending: 'Refund on its way',
  succeeded: 'Refunded',
  failed: 'Refund failed: no money went back',
};

export function refundablePayments(order: Order): { payuId: string; left: number }[] {
  return captures(order).flatMap(({ payuId, amount = 0 }) => {
    const left = amount - refundedOf(order, payuId, ['requested', 'pending', 'succeeded']);
    return left > 0 ? { payuId, left } : [];
  });
}

interface PaymentsProps {
  admin: AdminContext;
  order: Order;
  isOwner?: boolean;
}

export function Payments({ admin: { merchant }, order, isOwner }: PaymentsProps): VNode {
  const { attempts, refunds, bill } = order;
  return (
    <Card title="Payment">
      {attempts.length === 0 ? (
        <p class="soft">The buyer has not tried to pay.</p>
      ) : (
        <table>
          {attempts.map(({ outcome, amount, payuId, startedAt }) => (
            <tr>
              <th scope="row">
                {PAYMENT_WORDS[outcome]}
                <small>{formatTime(merchant, startedAt)}</small>
                <small>PayU ID {payuId}</small>
              </th>
              <td class="end">{outcome === 'captured' && formatMoney(amount ?? 0, bill.currency)}</td>
            </tr>
          ))}
          {refunds.map(({ state, amount, lines, reason, restock, succeededAt }) => (
            <tr>
              <th scope="row">
                {REFUND_WORDS[state]}
                {succeededAt && <small>{formatTime(merchant, succeededAt)}</small>}
                {lines && <small>{itemsText(order, lines) + (restock ? ', back in stock' : '')}</small>}
                {reason && <small>{reason}</small>}
              </th>
              <td class="end">{state === 'failed' ? '' : `−${formatMoney(amount, bill.currency)}`}</td>
            </tr>
          ))}
        </table>
      )}
      {isOwner && refunds.some(({ state }) => state === 'requested') && (
        <Form action={orderPath(order, '/refund/retry')}>
          <button>Ask PayU again</button>
          <small>The buyer is refunded once, however often you ask.</small>
        </Form>
      )}
    </Card>
  );
}
