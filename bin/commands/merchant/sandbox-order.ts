import type { AdminContext } from '../../../functions/admin/context';
import type { CheckResult } from '../../../functions/admin/merchants/check-result';
import {
  type Observation,
  observationsOf,
  type Observed,
} from '../../../functions/admin/sandbox-order/observations';
import { type SandboxLink, takeSandboxOrder } from '../../../functions/admin/sandbox-order/run';
import { formatMoney } from '../../../functions/platform/money';
import { columns, printable } from '../terminal';
import { withQuestions } from './prompts';

function printInstructions(link: SandboxLink, currency: string, minutes: number): void {
  if (link.connectorProblem)
    console.error(
      `${printable(link.connectorProblem)} So this is a bare PayU link, which cannot show the webhook.`,
    );
  console.error(
    [
      `\nPay ${formatMoney(link.amount, currency)} in a private window: ${printable(link.paymentLink)}`,
      '  1. Note whether the page shows the buyer: Sandbox Buyer, buyer@example.com, 9876543210.',
      '  2. Let one attempt fail, with a wrong OTP. Then open the link again.',
      '  3. Pay with card 5123456789012346, 05/30, CVV 123, OTP 123456.',
      `Waiting for up to ${minutes} minutes…`,
    ].join('\n'),
  );
}

/** What only the person who paid could see. */
function askOperator(): Promise<Observed> {
  return withQuestions(async (ask) => {
    async function choose(question: string, yes: string, no: string): Promise<string | undefined> {
      const answer = (await ask(`${question} [y/n, Enter if unsure]`))?.trim() ?? '';
      if (/^y(es)?$/i.test(answer)) return yes;
      return /^no?$/i.test(answer) ? no : undefined;
    }
    const detailsShown = await choose(
      "Did PayU's page show the buyer's name, email or phone in full, to whoever holds the link?",
      'Shown to whoever holds the link, so treat payment links as personal data',
      'Not shown',
    );
    const redirect = await choose(
      "After the payment, did PayU send you on to the shop's own page?",
      'PayU followed the return URL',
      "PayU did not follow the return URL. Ask PayU to allow the shop's domain",
    );
    return { detailsShown, redirect };
  });
}

export async function runSandboxOrder(
  context: AdminContext,
  minutes: number,
): Promise<{ result: CheckResult; report: Partial<SandboxLink> & { findings: Observation[] } }> {
  const { result, link, observed } = await takeSandboxOrder(context, minutes, (placed) =>
    printInstructions(placed, context.merchant.currency, minutes),
  );
  const wasPaid = observed.verification !== undefined;
  const answers = wasPaid ? await askOperator() : {};
  return { result, report: { ...link, findings: observationsOf({ ...observed, ...answers }) } };
}

export function observationLines(observations: Observation[]): string[] {
  const rows = observations.map(({ title, saw }) => [title, saw ?? 'not settled']);
  return ['', ...columns([['UNCONFIRMED POINT', 'WHAT PAYU DID'], ...rows])];
}
