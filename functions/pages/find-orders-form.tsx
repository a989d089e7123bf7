import type { VNode } from 'preact';
import { EMAIL_FIELD } from '../buyers/form-fields';
import { sendsBuyerEmails } from '../merchants/config/notifications';
import type { Merchant } from '../merchants/merchant';
import { findOrdersPath } from '../merchants/urls';
import type { HttpResponse } from '../platform/http';
import { noticePage } from './document';
import { Input } from './field';
import { NO_SUCH_ORDER } from './notices';

interface Props {
  merchant: Merchant;
  email?: string;
  error?: string;
}

export function FindOrdersForm({ merchant, email, error }: Props): VNode {
  return (
    <form method="post" action={findOrdersPath(merchant)}>
      <p>Enter the email that you ordered with, and we will send it the links to your orders.</p>
      <Input field={EMAIL_FIELD} value={email} error={error} />
      <button class="button">Email me the links</button>
    </form>
  );
}

export function noSuchOrderPage(merchant: Merchant | undefined): HttpResponse {
  if (!merchant || !sendsBuyerEmails(merchant)) return noticePage(404, NO_SUCH_ORDER);
  const below = (
    <section>
      <FindOrdersForm merchant={merchant} />
    </section>
  );
  return noticePage(404, NO_SUCH_ORDER, { merchant, below });
}
