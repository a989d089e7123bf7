import type { AdminContext, DeploymentContext } from '../../functions/admin/context';
import { contextFor } from '../../functions/admin/fleet';
import type { Merchant } from '../../functions/merchants/merchant';
import { inParallel } from '../../functions/platform/parallel';
import type { FleetOptions } from './flags';
import { causeOf, printable, progressPrinter } from './terminal';

export interface Failure {
  /** The file or the merchant's key. */
  name: string;
  error: string;
}

export interface Outcome<Result> {
  /** Both in the order of the items. */
  results: Result[];
  failures: Failure[];
}

/** Works on a few items at a time, showing progress. A failure gets one line, sets the exit code and stops no other. */
export async function forEach<Item, Result>(
  { concurrency }: FleetOptions,
  items: Item[],
  nameOf: (item: Item) => string,
  work: (item: Item) => Promise<Result>,
): Promise<Outcome<Result>> {
  const [results, failures]: [Result[], Failure[]] = [[], []];
  const showProgress = progressPrinter();
  let done = 0;
  await inParallel([...items.entries()], concurrency, async ([index, item]) => {
    try {
      results[index] = await work(item);
    } catch (error) {
      const failure = { name: nameOf(item), error: causeOf(error).replace(/\s*\n\s*/g, ' ') };
      failures[index] = failure;
      console.error(printable(`error: ${failure.name}: ${failure.error}`));
      process.exitCode = 1;
    }
    showProgress(`${++done} of ${items.length} done…`);
  });
  return { results: Object.values(results), failures: Object.values(failures) };
}

export function forEachMerchant<Result>(
  context: DeploymentContext,
  options: FleetOptions,
  merchants: Merchant[],
  work: (context: AdminContext) => Promise<Result>,
): Promise<Outcome<Result>> {
  const keyOf = ({ merchantKey }: Merchant): string => merchantKey;
  return forEach(options, merchants, keyOf, async (merchant) => work(await contextFor(context, merchant)));
}
