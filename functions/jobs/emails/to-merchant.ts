// A merchant's inbox is outside our retention and erasure, so these hold no buyer details.
import type { EmailContent } from '../../mail/content';
import { ATTENTION } from '../../orders/attention';
import { openAttention } from '../../orders/lists';
import { type AttentionReason, isTest, type Order } from '../../orders/order';
import { isBeingRefundedInFull, needsShipping, unshippedLines } from '../../orders/shipments';
import { billBlock, money, unitsBlock } from './parts';

/** It may go out late, so it tells of the order as it is now. */
export function newOrderEmail(order: Order): EmailContent {
  const { invoiceNumber, state, refunds, shipments = [] } = order;
  if (isBeingRefundedInFull(order)) {
    const refund = `${state === 'refunded' ? 'has since been' : 'is being'} refunded in full`;
    return {
      subject: `Refunded order ${invoiceNumber}: do not ship`,
      title: 'Do not ship this order',
      blocks: [`Order ${invoiceNumber} was paid, and ${refund}.`, billBlock(order)],
    };
  }
  const problems = openAttention(order).flatMap(({ reason }) =>
    reason ? `${ATTENTION[reason].what} ${ATTENTION[reason].remedy}` : [],
  );
  const hasChanged = refunds.length > 0 || shipments.length > 0;
  const isReady = !hasChanged && problems.length === 0 && !isTest(order);
  const left = needsShipping(order) ? unitsBlock(order, unshippedLines(order)) : 'Nothing.';
  return {
    subject: `New order ${invoiceNumber} for ${money(order)}`,
    title: `New order for ${money(order)}`,
    blocks: [
      `Order ${invoiceNumber} is paid${isReady ? ', and ready to pack' : ''}.`,
      ...problems,
      billBlock(order),
      ...(hasChanged ? [{ heading: 'Left to ship, after refunds and shipments' }, left] : []),
    ],
  };
}

export function attentionEmail(order: Order, reason: AttentionReason, payuId?: string): EmailContent {
  const { title, what, remedy } = ATTENTION[reason];
  const amount = order.attempts.find((attempt) => attempt.payuId === payuId)?.amount;
  const facts = [
    `Order: ${order.invoiceNumber}`,
    payuId && `PayU payment: ${payuId}${amount === undefined ? '' : `, for ${money(order, amount)}`}`,
    order.state === 'refunded' && 'The order has been refunded in full, so do not ship it.',
    order.shipments && !needsShipping(order) && 'The order has been shipped, so do not send it again.',
  ];
  return {
    subject: `Order ${order.invoiceNumber} needs attention: ${title}`,
    title,
    blocks: [
      what,
      { heading: 'What to do' },
      remedy,
      { lines: facts.filter((fact) => typeof fact === 'string') },
      billBlock(order),
    ],
  };
}
