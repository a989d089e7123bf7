import type { PaymentSecrets, PayuCredentials } from '../../merchants/secrets';
import { PayuError } from '../../payu/errors';
import { readLink } from '../../payu/links';
import { verifyPayment } from '../../payu/payments';
import { withToken } from '../../payu/token';
import { InputError } from '../../platform/errors';
import type { AdminContext } from '../context';
import { type CheckResult, failed, passed, skipped } from './check-result';
import { payuSessionOf } from './payu-account';

/** Names no link and no payment, so "not found" is PayU's way of accepting the call. */
export const UNUSED_ID = 'CHATSHOPCHECK000';

async function attempt(
  name: string,
  what: string,
  call: () => Promise<unknown>,
  fix: string,
): Promise<CheckResult> {
  try {
    await call();
    return passed(name, `PayU accepted ${what}.`);
  } catch (error) {
    if (!(error instanceof PayuError)) throw error;
    if (error.failure === 'limited') {
      const wait = 'Wait five minutes. A few calls with a wrong salt are enough to cause this.';
      return failed(name, `PayU is limiting this account, so ${what} could not be tried.`, wait);
    }
    if (error.failure !== 'unknown') return failed(name, `PayU refused ${what}.`, fix);
    const retry = "Try again. If it lasts, check this machine's network and the stage's payuEndpoints.";
    return failed(name, `PayU gave no usable answer about ${what}.`, retry);
  }
}

/** Creates nothing, and sends one hash only: PayU locks a key after four bad ones. */
export async function checkPayu(context: AdminContext): Promise<CheckResult[]> {
  const { merchantKey, currency } = context.merchant;
  const session = payuSessionOf(context);
  const { environment, merchantId, key } = session.account;
  const dashboard = `PayU's ${environment === 'sandbox' ? 'test' : 'live'} dashboard`;
  const rotate = `\`chatshop merchant rotate ${merchantKey} --payu\``;

  const token = await attempt(
    'payu.token',
    'the client id and secret',
    () => withToken(session, 'check', () => Promise.resolve({ status: 200, body: undefined })),
    `Copy both from ${dashboard} and run ${rotate}. They must be allowed to create, read and update payment links.`,
  );
  const mid =
    token.outcome === 'ok'
      ? await attempt(
          'payu.merchantId',
          `the merchant id ${merchantId}`,
          () => readLink(session, { invoiceNumber: UNUSED_ID, currency }),
          `Set payu.merchantId to the numeric MID in ${dashboard}, and run \`chatshop merchant update\`.`,
        )
      : skipped('payu.merchantId', 'It cannot be tried without a token.');
  const salt = await attempt(
    'payu.salt',
    `the key ${key} with its salt`,
    () => verifyPayment(session, UNUSED_ID, currency),
    `Compare payu.key with ${dashboard}. If it is right, run ${rotate} with the salt shown beside it. ` +
      'Do not retry in a hurry: PayU locks a key for some minutes after four bad hashes.',
  );
  return [token, mid, salt];
}

/** Refuses unless PayU accepts the `given` parts of `payments`, which nothing uses yet. */
export async function tryCredentials(
  context: AdminContext,
  payments: PaymentSecrets,
  given: Partial<PayuCredentials>,
): Promise<void> {
  const relevant = [
    ...(given.clientId || given.clientSecret ? ['payu.token', 'payu.merchantId'] : []),
    ...(given.salt ? ['payu.salt'] : []),
  ];
  if (relevant.length === 0) return;
  const payu = { ...context.payu, secrets: () => Promise.resolve(payments), onRefusal: undefined };
  const failures = (await checkPayu({ ...context, payu })).filter(
    ({ name, outcome }) => relevant.includes(name) && outcome === 'failed',
  );
  if (failures.length === 0) return;
  throw new InputError(
    `${failures.map(({ detail }) => detail).join(' ')} Nothing was changed. ` +
      "Compare them with PayU's dashboard and try again, or add --no-check to store them untried.",
  );
}
