import { createLink } from '../../payu/links';
import { InputError, ShopError } from '../../platform/errors';
import { minorDigits } from '../../platform/money';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { type CheckResult, failed, passed } from '../merchants/check-result';
import { callTool, orderThroughConnector, type PlacedLink } from './connector';
import { linkWithNoOrder, type SandboxContext, sandboxContext } from './context';
import type { Observed } from './observations';
import { awaitPayment, inspectPayment, sawWebhook } from './payment';
import { probeLinks } from './probes';

const NAME = 'sandbox order';

export interface SandboxLink extends PlacedLink {
  throughConnector: boolean;
  /** Why the connector could not take the order. */
  connectorProblem?: string;
}

export interface SandboxOrder {
  result: CheckResult;
  link?: SandboxLink;
  observed: Observed;
}

export function requireSandbox({ merchant: { merchantKey, payu } }: AdminContext): void {
  if (payu.environment === 'sandbox') return;
  throw new InputError(
    `${merchantKey} is on PayU's production, and --sandbox-order is only for its sandbox.`,
  );
}

async function placeLink(sandbox: SandboxContext, smallest: number, minutes: number): Promise<SandboxLink> {
  const expiryMinutes = Math.max(minutes, 30);
  try {
    const withPaise = smallest % 10 ** minorDigits(sandbox.merchant.currency) !== 0;
    const { invoiceNumber, paymentLink, amount } = await orderThroughConnector(
      sandbox,
      withPaise,
      expiryMinutes,
    );
    return { invoiceNumber, paymentLink, amount, throughConnector: true };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const link = linkWithNoOrder(sandbox, smallest, expiryMinutes);
    const { url: paymentLink } = await createLink(sandbox.session, link);
    const { invoiceNumber } = link;
    return {
      invoiceNumber,
      paymentLink,
      amount: smallest,
      throughConnector: false,
      connectorProblem: error.message,
    };
  }
}

async function awaitAndInspect(
  sandbox: SandboxContext,
  link: SandboxLink,
  minutes: number,
  since: number,
): Promise<CheckResult> {
  const { invoiceNumber, throughConnector } = link;
  const attempts = await awaitPayment(sandbox, link, minutes);
  if (attempts.length === 0)
    return failed(
      NAME,
      `PayU listed no payment for ${invoiceNumber} in time.`,
      'Run it again, with a longer --wait.',
    );
  const isVerified = await inspectPayment(sandbox, link, attempts);
  const doNotLaunch = 'Do not go live: such an order would never be confirmed. Take this report to PayU.';
  if (!isVerified) return failed(NAME, `verify_payment did not confirm ${invoiceNumber}.`, doNotLaunch);
  if (!throughConnector) return passed(NAME, `The bare link ${invoiceNumber} was paid and verified.`);

  sandbox.observed.webhook = (await sawWebhook(sandbox, invoiceNumber, since))
    ? 'Arrived, signed with the salt or the client secret'
    : "None with a valid hash was observed. Check the URL in PayU's dashboard; orders settle later without it";
  const { status } = await callTool(sandbox, 'verifyPayment', { invoiceNumber });
  return status === 'success'
    ? passed(NAME, `Order ${invoiceNumber} is paid, and goes to the merchant with livemode false.`)
    : failed(
        NAME,
        `PayU took the payment, but the connector says ${status} for ${invoiceNumber}.`,
        doNotLaunch,
      );
}

/** Hands a link to `onLink` and waits for someone to pay it. After a failure it still reports what it observed. */
export async function takeSandboxOrder(
  context: AdminContext,
  minutes: number,
  onLink: (link: SandboxLink) => void,
): Promise<SandboxOrder> {
  requireSandbox(context);
  await audit(context, 'merchant.sandbox_order');
  const sandbox = sandboxContext(context);
  const since = context.clock.now();
  let link: SandboxLink | undefined;
  let result: CheckResult;
  try {
    link = await placeLink(sandbox, await probeLinks(sandbox), minutes);
    onLink(link);
    result = await awaitAndInspect(sandbox, link, minutes, since);
  } catch (error) {
    if (!(error instanceof ShopError || error instanceof InputError)) throw error;
    result = failed(
      NAME,
      error.message,
      'Run it again. If it lasts, ask PayU whether payment links are enabled.',
    );
  }
  return { result, link, observed: sandbox.observed };
}
