// What can be learnt with no payment, on links that are cancelled unseen.
import { PayuError } from '../../payu/errors';
import { send } from '../../payu/gateway';
import { createLink, deactivateLink, type NewLink, type PayuLink, readLink } from '../../payu/links';
import { formatMoney, minorDigits } from '../../platform/money';
import { UNUSED_ID } from '../merchants/check-payu';
import { linkWithNoOrder, describeReply, type SandboxContext, rawLinkStatus } from './context';

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof PayuError && error.failure === 'refused')) throw error;
}

const tryCreate = ({ session }: SandboxContext, link: NewLink): Promise<PayuLink | undefined> =>
  createLink(session, link).catch(unlessRefused);

async function probePaise(sandbox: SandboxContext, total: number): Promise<boolean> {
  const link = linkWithNoOrder(sandbox, total, 30);
  const made = await tryCreate(sandbox, link);
  const money = (minor: number): string => formatMoney(minor, link.currency);
  const loss = 'Orders whose total has paise will fail';
  if (!made)
    sandbox.observed.paise = `Refused ${money(total)} (${describeReply(sandbox.last.POST)}). ${loss}`;
  else if (made.total === total) sandbox.observed.paise = `Kept: a link for ${money(total)} came back exact`;
  else sandbox.observed.paise = `Changed ${money(total)} to ${money(made.total ?? 0)}. ${loss}`;
  if (made) await deactivateLink(sandbox.session, link);
  return made?.total === total;
}

async function probeErrors(sandbox: SandboxContext, link: NewLink): Promise<void> {
  const { session, observed, last } = sandbox;
  await tryCreate(sandbox, link);
  observed.duplicate = describeReply(last.POST);
  await readLink(session, { ...link, invoiceNumber: UNUSED_ID }).catch(unlessRefused);
  observed.notFound = describeReply(last.GET);
  const { merchantId } = session.account;
  await send(session, 'read', `${session.payu.endpoints.sandbox.links}/payment-links/${UNUSED_ID}`, {
    headers: { merchantId, mid: merchantId, authorization: 'Bearer expired' },
  });
  observed.unauthorized = describeReply(last.GET);
}

/** Returns the smallest total that this account takes exactly: one with paise, if it can be. */
export async function probeLinks(sandbox: SandboxContext): Promise<number> {
  const { session, observed, last } = sandbox;
  const unit = 10 ** minorDigits(sandbox.merchant.currency);
  const link = linkWithNoOrder(sandbox, unit, 30);
  await createLink(session, link);
  observed.invoiceLength = '16 characters are accepted, which is all that chatshop needs';
  await probeErrors(sandbox, link);
  await deactivateLink(session, link);
  observed.cancelledStatus = await rawLinkStatus(sandbox, link.invoiceNumber);

  const brief = linkWithNoOrder(sandbox, unit, 1);
  const made = await tryCreate(sandbox, brief);
  observed.minimumExpiry = made
    ? 'One minute is accepted'
    : `One minute is refused (${describeReply(last.POST)})`;
  if (made) await deactivateLink(session, brief);
  return unit > 1 && (await probePaise(sandbox, 1.5 * unit)) ? 1.5 * unit : unit;
}
