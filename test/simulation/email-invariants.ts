import { MERCHANT_EMAIL } from './world';

/** Compares what the SES stand-in accepted with PayU's ledger, and with the addresses that buyers typed. */
export function* emailViolations({ aws, payu, notifications, isCalm }, seen) {
  const emails = aws.ses.emails('shop');
  const orders = aws.orders();
  const isPaid = ({ invoiceNumber, bill }) =>
    payu
      .attempts()
      .some(
        (each) =>
          each.invoiceNumber === invoiceNumber && each.state === 'captured' && each.amount === bill.total,
      );

  for (const { to, subject, text, html } of emails) {
    const order = orders.find(({ invoiceNumber }) => subject.includes(invoiceNumber));
    if (to === MERCHANT_EMAIL) {
      if (html.includes('Private') || text.includes('Private'))
        yield "The merchant's email holds a buyer's details.";
    } else if (!order || !isPaid(order)) yield 'A buyer who has not paid was mailed.';
    else if (to !== seen.details.get(order.buyerRef).email) yield "An email went to another ref's address.";
  }

  for (const order of notifications ? orders.filter(isPaid) : []) {
    const { invoiceNumber, events, taxInvoiceNumber } = order;
    const about = emails.filter(({ subject }) => subject.includes(invoiceNumber));
    const receipts = about.filter(({ subject }) => subject.includes('Receipt'));
    const hasAddress = !events.some(({ reason }) => reason === 'details_gone');
    if (hasAddress && receipts.length === 0) yield "A paid order's buyer got no receipt.";
    // SES cannot tell a repeat, so a lost reply may send a second.
    if (isCalm && receipts.length > 1) yield 'With no faults, a receipt was sent twice.';
    if (
      receipts.some(({ attachments }) => (attachments[0] && atob(attachments[0].base64)) !== taxInvoiceNumber)
    )
      yield "A receipt does not carry its order's invoice.";
    if (notifications.merchantEmails && !about.some(({ subject }) => /(New|Refunded) order/.test(subject)))
      yield 'The merchant was not mailed about a paid order.';
  }
}
