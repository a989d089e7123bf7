import { isDeepStrictEqual } from 'node:util';
import type { AdminContext } from '../../../functions/admin/context';
import { checkAccountChange } from '../../../functions/admin/merchants/payu-account';
import {
  applyUpdate,
  finishUpdate,
  planUpdate,
  type UpdatePlan,
} from '../../../functions/admin/merchants/update';
import { urlsOf } from '../../../functions/admin/merchants/urls';
import { InputError } from '../../../functions/platform/errors';
import { openAdmin } from '../context';
import { asJson, confirm } from '../terminal';
import type { AddOptions } from './add';
import { type CatalogLoad, checkFeedOption, loadCatalog } from './load-catalog';
import { readMerchantFile } from './options';
import { collectSecrets } from './secret-input';
import { changeLine, nameOnStage, printWait, TAKES_EFFECT, urlLines, webhookSecretLines } from './text';

export interface UpdateOptions extends AddOptions {
  dryRun?: boolean;
}

/** Returns the order webhook's secret, if one was made. */
async function confirmAndApply(
  context: AdminContext,
  plan: UpdatePlan,
  options: UpdateOptions,
): Promise<string | undefined> {
  const { merchantKey, currency } = plan.after;
  if (plan.needsFeed && options.feed === undefined)
    throw new InputError(
      `Nothing was changed. Add --feed FILE, with prices in ${currency.toUpperCase()}, or the shop would have nothing to sell.`,
    );
  if (plan.warnings.length > 0) await confirm(options, `Apply this to ${nameOnStage(context, merchantKey)}?`);
  // Applying checks this too, but a refusal should come before anyone types a secret.
  await checkAccountChange(context, plan, printWait);
  return applyUpdate(context, plan, await collectSecrets(options, plan.wanted));
}

function savedLines({ runtime }: AdminContext, { seen, after, urls, warnings, notes }: UpdatePlan): string[] {
  const suspended =
    after.status === 'inactive' ? ' It is suspended: `chatshop merchant resume` opens it.' : '';
  const sameUrls = isDeepStrictEqual(urls, urlsOf(runtime, seen.merchant)) && warnings.length === 0;
  return [`Saved, and in effect ${TAKES_EFFECT}.${suspended}`, ...(sameUrls ? [] : urlLines(urls)), ...notes];
}

export async function runUpdate(path: string, options: UpdateOptions): Promise<void> {
  const { config, setsStatus } = await readMerchantFile(path);
  const { merchantKey } = config;
  await checkFeedOption(config, options.feed);
  const context = await openAdmin({ ...options, merchant: merchantKey });
  const plan = await planUpdate(context, config, { keepStatus: !setsStatus, consoleChanges: 'warn' });
  const { changes, warnings, notes, urls } = plan;
  const say = (lines: string[]): void => void (options.json || console.log(lines.join('\n')));
  say(changes.length > 0 ? [`Changes to ${merchantKey}:`, ...changes.map(changeLine)] : ['Nothing changes.']);
  for (const warning of warnings) console.error(`Note: ${warning}`);

  const applied = changes.length > 0 && !options.dryRun;
  const webhookSecret = applied ? await confirmAndApply(context, plan, options) : undefined;
  if (applied) say([...savedLines(context, plan), ...webhookSecretLines(webhookSecret)]);

  let catalog: CatalogLoad | undefined;
  try {
    if (options.dryRun) return;
    await finishUpdate(context, plan);
    if (plan.affectsProducts || options.feed !== undefined) {
      catalog = await loadCatalog({ ...context, merchant: plan.after }, options.feed);
      say(catalog.lines);
    }
  } finally {
    // Whatever became of the catalog, a new secret is shown.
    const result = { merchantKey, applied, changes, warnings, notes, ...urls, webhookSecret };
    if (options.json) console.log(asJson({ ...result, catalog: catalog?.report }));
  }
}
