import type { OutcomeProps } from '../parts/messages';
import type { Order } from '../shop/state';

export const STAGES = {
  payable: {
    icon: 'lock',
    title: 'Waiting for your payment',
    text: 'Pay on PayU’s secure page. This updates by itself once you have.',
  },
  failed: {
    icon: 'alert',
    tone: 'bad',
    title: 'Payment failed',
    text: 'Your order is kept, so you can try again.',
  },
  under_way: {
    icon: 'clock',
    tone: 'warn',
    title: 'Payment pending',
    text: 'Your bank is still confirming it, which can take a few minutes.',
    doNotPay: true,
  },
  wrong_amount: {
    icon: 'alert',
    tone: 'warn',
    title: 'A different amount arrived',
    text: 'Contact the seller and give your order number.',
    doNotPay: true,
  },
  wrong_amount_refunded: {
    icon: 'alert',
    title: 'Your payment was returned',
    text: 'It was for a different amount. You can order again.',
  },
  refunding: {
    icon: 'clock',
    title: 'Refund on its way',
    text: 'The seller is refunding the whole order.',
  },
  checking: { icon: 'clock', title: 'Checking with PayU', text: 'If you have paid, do not pay again.' },
  paid: {
    icon: 'check',
    tone: 'good',
    title: 'Order confirmed',
    text: 'Thank you. Your payment has arrived.',
  },
  partially_shipped: { icon: 'box', tone: 'good', title: 'Part of your order has shipped' },
  shipped: { icon: 'box', tone: 'good', title: 'Your order has shipped' },
  delivered: { icon: 'check', tone: 'good', title: 'Your order was delivered' },
  expired: {
    icon: 'clock',
    title: 'The payment link expired',
    text: 'No payment was received. You can get a new link.',
  },
  cancelled: {
    icon: 'close',
    title: 'Payment cancelled',
    text: 'No payment was received, and the link no longer works.',
  },
  refunded: {
    icon: 'check',
    title: 'Order refunded',
    text: 'The full amount was sent back the way you paid.',
  },
} satisfies Record<string, OutcomeProps>;

export function stageOf(order: Order): keyof typeof STAGES {
  const { status, attempt, verified, payUrl, paidTwice, refundedAmount = 0, pendingRefundAmount = 0 } = order;
  if (status === 'paid' && !paidTwice && refundedAmount + pendingRefundAmount >= order.amount)
    return 'refunding';
  const sent = order.tracking?.fulfillmentStatus ?? 'unfulfilled';
  if (status === 'paid') return verified ? (sent === 'unfulfilled' ? 'paid' : sent) : 'checking';
  if (attempt && attempt !== 'failed') return attempt;
  if (status !== 'pending') return status;
  return payUrl ? (attempt ?? 'payable') : 'checking';
}
