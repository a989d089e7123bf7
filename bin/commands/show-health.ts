import { everyMerchant } from '../../functions/admin/fleet';
import { merchantHealth, type Problem } from '../../functions/admin/health';
import { requireRegistered } from '../../functions/admin/merchants/registration';
import { isoTime } from '../../functions/platform/clock';
import { counted } from '../../functions/platform/counted';
import { openDeployment } from './context';
import type { FleetOptions } from './flags';
import { forEachMerchant } from './for-each';
import type { TargetOptions } from './target';
import { asJson, columns } from './terminal';

export interface HealthOptions extends TargetOptions, FleetOptions {
  merchant?: string;
  json?: boolean;
}

/** Where an operator starts on each kind of problem. The merchant's key follows. */
const COMMANDS: Partial<Record<Problem['kind'], string>> = {
  payu_refused: 'merchant check',
  catalog_failed: 'catalog status --merchant',
  catalog_shrink_held: 'catalog status --merchant',
  catalog_stale: 'catalog sync --merchant',
  catalog_empty: 'catalog status --merchant',
  prices_held: 'catalog status --merchant',
  orders_need_attention: 'orders list --attention --merchant',
  orders_uncollected: 'orders list --undelivered --merchant',
  emails_paused: 'merchant resume-emails',
  delivery_failing: 'orders redeliver --undelivered --merchant',
};

function problemRow(merchantKey: string, { kind, problem, remedy }: Problem): string[] {
  const command = COMMANDS[kind];
  return [merchantKey, `${problem} ${command ? `Run \`chatshop ${command} ${merchantKey}\`.` : remedy}`];
}

const withIsoTime = ({ since, ...problem }: Problem): object => ({
  ...problem,
  since: since === undefined ? undefined : isoTime(since),
});

export async function showHealth(options: HealthOptions): Promise<void> {
  const context = await openDeployment(options);
  const merchants =
    options.merchant === undefined
      ? await everyMerchant(context)
      : [(await requireRegistered(context.runtime, options.merchant)).merchant];
  const { results, failures } = await forEachMerchant(context, options, merchants, async (each) => ({
    merchantKey: each.merchant.merchantKey,
    problems: await merchantHealth(each),
  }));
  const unwell = results.filter(({ problems }) => problems.length > 0);
  if (unwell.length > 0) process.exitCode = 1;
  if (options.json) {
    const listed = unwell.map((each) => ({ ...each, problems: each.problems.map(withIsoTime) }));
    return console.log(asJson({ checked: results.length, merchants: listed, failures }));
  }
  const rows = unwell.flatMap(({ merchantKey, problems }) =>
    problems.map((each) => problemRow(merchantKey, each)),
  );
  const unread = failures.length > 0 ? ` ${failures.length} more could not be read.` : '';
  const total = `${unwell.length} of ${counted(results.length, 'merchant')} ${unwell.length === 1 ? 'needs' : 'need'} a person.`;
  console.log([...columns(rows), total + unread].join('\n'));
}
