import { writeRegistration } from '../../functions/merchants/registry';
import { readRegistration } from '../../functions/merchants/store';
import { openTable } from '../../functions/platform/table';
import { OPERATOR_GRANTS } from '../../lib/grants';
import { toStatements } from '../../lib/statements';
import { createTestClock } from '../support/clock';
import { deniedCalls, localArns } from '../support/iam';

/** `CHATSHOP_FULL_SIZE=1` runs the sizes that the docs quote, and prints what was counted. */
export const sized = (small, full) => (process.env.CHATSHOP_FULL_SIZE ? full : small);

export function report(what, calls) {
  if (!process.env.CHATSHOP_FULL_SIZE) return;
  const counts = {};
  for (const { action } of calls) counts[action] = (counts[action] ?? 0) + 1;
  process.stderr.write(`${what}: ${calls.length} calls ${JSON.stringify(counts)}\n`);
}

export const writesIn = (calls) =>
  calls.filter(({ action }) => !/^(Get|BatchGet|Query|Scan|List|Decrypt)/.test(action));

/** Runs a command, and also returns its own AWS calls. Fails if the operator policy would refuse one. */
export async function runCounted(stack, args, options) {
  const earlier = stack.awsCalls.length;
  const run = await stack.cli(args, options);
  const calls = stack.awsCalls.slice(earlier).filter(({ caller }) => caller === 'operator');
  const policy = toStatements(OPERATOR_GRANTS, localArns(stack.runtime.env));
  expect(deniedCalls(calls, new Map([['operator', policy]]))).toEqual([]);
  return { ...run, calls };
}

/** Removal waits in real time for a new suspension to take hold. */
export async function suspendLongAgo({ runtime }, merchantKey) {
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  const merchant = { ...seen.merchant, status: 'inactive' };
  await writeRegistration({ ...runtime, clock: createTestClock(1) }, merchantKey, seen, { merchant });
}
