import { checkMerchant } from '../../../functions/admin/merchants/check';
import { type CheckResult, skipped } from '../../../functions/admin/merchants/check-result';
import { requireSandbox } from '../../../functions/admin/sandbox-order/run';
import { openAdmin } from '../context';
import { printable } from '../terminal';
import type { MerchantOptions } from './options';
import { observationLines, runSandboxOrder } from './sandbox-order';

export interface CheckOptions extends MerchantOptions {
  sandboxOrder?: boolean;
  wait: number;
}

function resultLines({ name, outcome, detail, fix }: CheckResult): string[] {
  const line = `${(outcome === 'failed' ? 'FAILED' : outcome).padEnd(8)} ${name.padEnd(16)} ${detail}`;
  return [line, ...(fix ? [`${' '.repeat(26)}Fix: ${fix}`] : [])].map((each) => printable(each));
}

export async function runCheck(merchantKey: string, options: CheckOptions): Promise<void> {
  const context = await openAdmin({ ...options, merchant: merchantKey });
  if (options.sandboxOrder) requireSandbox(context);

  const checks: CheckResult[] = [];
  function note(result: CheckResult): void {
    checks.push(result);
    if (!options.json) for (const line of resultLines(result)) console.log(line);
  }
  for await (const result of checkMerchant(context)) note(result);

  const payuWorks = !checks.some(({ name, outcome }) => name.startsWith('payu.') && outcome === 'failed');
  if (options.sandboxOrder && !payuWorks)
    note(skipped('sandbox order', 'It needs working PayU credentials.'));
  const sandbox =
    options.sandboxOrder && payuWorks ? await runSandboxOrder(context, options.wait) : undefined;
  if (sandbox) note(sandbox.result);

  const ok = checks.every(({ outcome }) => outcome !== 'failed');
  if (options.json)
    console.log(JSON.stringify({ merchantKey, ok, checks, sandboxOrder: sandbox?.report }, null, 2));
  else if (sandbox) console.log(observationLines(sandbox.report.findings).join('\n'));
  if (!ok) process.exitCode = 1;
}
