import { readBuyerDetails } from '../buyers/store';
import { type InvoiceStore, readOrderDocuments } from '../invoices/store';
import type { EmailContent } from '../mail/content';
import { mailboxOf } from '../mail/mailbox-key';
import { sendsBuyerEmails } from '../merchants/config/notifications';
import { payUrl } from '../merchants/urls';
import { isTest, type Order } from '../orders/order';
import { emailDestination } from './emails/destination';
import { markedIfTest } from './emails/parts';
import { receiptEmail, refundedEmail, shippedEmail } from './emails/to-buyer';
import { listUnderMailbox } from './send-order-links';

async function pdfsOf(
  store: InvoiceStore,
  order: Order,
  numbers: string[],
): Promise<EmailContent['attachments']> {
  if (numbers.length === 0) return undefined;
  const { renderPdf } = await import('../invoices/pdf/render');
  const documents = (await readOrderDocuments(store, order)).filter(({ number }) => numbers.includes(number));
  return Promise.all(
    documents.map(async (document) => ({
      fileName: `${document.number.replaceAll('/', '-')}.pdf`,
      pdf: await renderPdf(document),
    })),
  );
}

export const buyerEmail = emailDestination({
  name: 'buyer_email',
  // Only a paid order raises the other three events.
  wants: (merchant, { type }) => sendsBuyerEmails(merchant) && type !== 'order.needs_attention',

  async emails(deps, merchant, order, event) {
    const buyer = await readBuyerDetails(deps, order);
    if (!buyer) return [];
    const isReceipt = event.type === 'order.paid';
    if (isReceipt) await listUnderMailbox(deps, order, await mailboxOf(deps, order.merchantKey, buyer.email));

    const notice = event.type === 'order.shipped' ? shippedEmail : refundedEmail;
    const url = payUrl(merchant, deps.publicUrl, order.invoiceNumber);
    const { documents, ...heading } = isReceipt ? receiptEmail(order, url, buyer) : notice(order, url, event);
    const content = { ...heading, attachments: await pdfsOf(deps, order, documents) };
    return [{ ...markedIfTest(order, content), to: buyer.email, audience: 'buyer', isTest: isTest(order) }];
  },
});
