import { type BuyerDetails, fullName } from '../../buyers/details';
import type { Block, EmailContent } from '../../mail/content';
import type { Merchant } from '../../merchants/merchant';
import { payUrl } from '../../merchants/urls';
import { sum } from '../../platform/collections';
import { creditsOf, isTest, type Order, type OrderEvent } from '../../orders/order';
import {
  FULFILLMENT_WORDS,
  fulfillmentStatus,
  isBeingRefundedInFull,
  needsShipping,
  shipmentData,
  unshippedLines,
} from '../../orders/shipments';
import { billBlock, money, unitsBlock } from './parts';

/** `documents` are the numbers of the invoices and credit notes to attach. */
type BuyerEmail = EmailContent & { documents: string[] };

const viewOrder = (url: string): Block => ({ button: 'View your order', url });

function addressBlocks(buyer: BuyerDetails): Block[] {
  if (!buyer.address) return [];
  const { line1, line2, city, state, postalCode } = buyer.address;
  const lines = [fullName(buyer), line1, line2 ?? '', `${city}, ${state} ${postalCode}`];
  return [{ heading: 'Delivery address' }, { lines: lines.filter(Boolean) }];
}

/** It may go out late, so it tells of the order as it is now. */
export function receiptEmail(order: Order, url: string, buyer: BuyerDetails): BuyerEmail {
  const { invoiceNumber, taxInvoiceNumber, refundedAmount, state } = order;
  const paid = `We received your payment of ${money(order)} for order ${invoiceNumber}.`;
  const attached = taxInvoiceNumber ? [`Invoice ${taxInvoiceNumber} is attached.`] : [];
  const bill = [viewOrder(url), billBlock(order), ...attached];
  const documents = taxInvoiceNumber ? [taxInvoiceNumber] : [];
  if (isBeingRefundedInFull(order)) {
    const refund = `It ${state === 'refunded' ? 'has since been' : 'is being'} refunded in full.`;
    const subject = `Receipt for refunded order ${invoiceNumber}`;
    return { subject, title: 'Your receipt', blocks: [`${paid} ${refund}`, ...bill], documents };
  }
  const refund = refundedAmount > 0 ? ` ${money(order, refundedAmount)} has since been refunded.` : '';
  return {
    subject: `Receipt for order ${invoiceNumber}`,
    title: `Thank you, ${buyer.firstName}`,
    blocks: [paid + refund, ...bill, ...addressBlocks(buyer)],
    documents,
  };
}

export function shippedEmail(order: Order, url: string, { id, shipment = 1 }: OrderEvent): BuyerEmail {
  const { invoiceNumber, shipments = [] } = order;
  const { carrier, trackingNumber, trackingUrl } = shipmentData(order)[shipment - 1] ?? {};
  const isPart = shipments.length > 1 || unshippedLines(order).length > 0;
  const your = isPart ? 'Part of your' : 'Your';
  const isCorrection = order.events.find((event) => event.shipment === shipment)?.id !== id;
  return {
    subject: isCorrection
      ? `New tracking for order ${invoiceNumber}`
      : `${your} order ${invoiceNumber} has shipped`,
    title: isCorrection ? "Your parcel's tracking has changed" : `${your} order is on its way`,
    blocks: [
      { lines: [`Carrier: ${carrier}`, ...(trackingNumber ? [`Tracking number: ${trackingNumber}`] : [])] },
      trackingUrl ? { button: 'Track the parcel', url: trackingUrl } : viewOrder(url),
      { heading: 'In this parcel' },
      unitsBlock(order, shipments[shipment - 1]?.lines ?? []),
      ...(needsShipping(order)
        ? [{ heading: 'Still to come' }, unitsBlock(order, unshippedLines(order))]
        : []),
      ...(trackingUrl ? [{ link: 'View your order', url }] : []),
    ],
    documents: [],
  };
}

/** One event may announce several refunds: those since the refund event before it. */
export function refundedEmail(order: Order, url: string, event: OrderEvent): BuyerEmail {
  const earlier = order.events.filter(
    ({ type, refundedAmount }) => type === 'order.refunded' && refundedAmount < event.refundedAmount,
  );
  const before = earlier.at(-1)?.refundedAmount ?? 0;
  const credits = creditsOf(order).filter((_, index, all) => {
    const totalThen = order.refundedAmount - sum(all.slice(index + 1).map(({ amount }) => amount));
    return before < totalThen && totalThen <= event.refundedAmount;
  });
  const amount = money(order, event.refundedAmount - before);
  const units = credits.flatMap(({ lines = [] }) => lines);
  const documents = credits.flatMap(({ creditNoteNumber }) => creditNoteNumber ?? []);
  return {
    subject: `Refund of ${amount} for order ${order.invoiceNumber}`,
    title: `We have refunded ${amount}`,
    blocks: [
      'It goes back to the account that you paid from. Your bank may take several working days to show it.',
      ...(units.length > 0 ? [{ heading: 'Refunded items' }, unitsBlock(order, units)] : []),
      {
        rows: [
          [`Paid for order ${order.invoiceNumber}`, money(order)],
          ['Refunded in all', money(order, event.refundedAmount)],
        ],
      },
      ...documents.map((number) => `Credit note ${number} is attached.`),
      viewOrder(url),
    ],
    documents,
  };
}

export function orderLinksEmail(merchant: Merchant, publicUrl: string, orders: Order[]): EmailContent {
  const blocks = orders.flatMap((order): Block[] => {
    const { invoiceNumber, paidAt, state, bill } = order;
    const day = new Date(paidAt ?? 0).toLocaleDateString('en-IN', {
      timeZone: merchant.timeZone,
      dateStyle: 'medium',
    });
    const status = state === 'refunded' ? state : FULFILLMENT_WORDS[fulfillmentStatus(order)];
    return [
      { heading: `${isTest(order) ? 'Test order' : 'Order'} ${invoiceNumber}` },
      { lines: [bill.lines.map(({ name }) => name).join(', '), `${day} · ${money(order)} · ${status}`] },
      { button: 'View this order', url: payUrl(merchant, publicUrl, invoiceNumber) },
    ];
  });
  return {
    subject: `Your orders from ${merchant.name}`,
    title: 'Your recent orders',
    blocks: [
      'Someone asked for these links. If it was not you, ignore this email: they were told nothing.',
      ...blocks,
    ],
  };
}
