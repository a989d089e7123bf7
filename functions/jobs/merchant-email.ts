import { merchantRecipients } from '../merchants/config/notifications';
import { consoleOrderUrl, payUrl } from '../merchants/urls';
import { emailDestination } from './emails/destination';
import { markedIfTest } from './emails/parts';
import { attentionEmail, newOrderEmail } from './emails/to-merchant';

export const merchantEmail = emailDestination({
  name: 'merchant_email',
  wants: (merchant, { type }) =>
    merchantRecipients(merchant).length > 0 && (type === 'order.paid' || type === 'order.needs_attention'),

  emails({ publicUrl }, merchant, order, { reason, payuId }) {
    const { blocks, ...heading } = reason ? attentionEmail(order, reason, payuId) : newOrderEmail(order);
    const inConsole = {
      button: 'Open in the console',
      url: consoleOrderUrl(merchant, publicUrl, order.invoiceNumber),
    };
    const links = [
      ...(merchant.console?.users.length ? [inConsole] : []),
      { link: 'The page that the buyer sees', url: payUrl(merchant, publicUrl, order.invoiceNumber) },
    ];
    const content = markedIfTest(order, { ...heading, blocks: [...blocks, ...links] });
    return merchantRecipients(merchant).map((to) => ({ ...content, to, audience: 'merchant' }));
  },
});
