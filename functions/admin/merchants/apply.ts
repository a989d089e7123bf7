// Brings one merchant into line with its file, whether or not it exists yet. Running it again changes nothing.
import { isPushed } from '../../merchants/config/catalog-capabilities';
import type { Merchant } from '../../merchants/merchant';
import { readRegistration } from '../../merchants/store';
import { InputError } from '../../platform/errors';
import { openTable } from '../../platform/table';
import { queueCatalogSync } from '../catalog';
import type { AdminContext, DeploymentContext } from '../context';
import { applyAdd, finishAdd, isCutShortAdd, planAdd } from './add';
import type { Change } from './changes';
import { checkAccountChange } from './payu-account';
import {
  catalogSecrets,
  type GivenSecrets,
  payuSecrets,
  readCatalogSecrets,
  readPayments,
  readStoreSecrets,
  storeSecrets,
  type WantedSecret,
} from './secrets';
import { applyUpdate, finishUpdate, planUpdate } from './update';
import type { MerchantUrls } from './urls';

export interface ApplyRequest {
  config: Merchant;
  keepStatus: boolean;
  /** Throws if a required one was not given. */
  secretsFor: (wanted: WantedSecret[]) => GivenSecrets;
  dryRun?: boolean;
  /** The file wins over what was changed in the console. */
  overwrite?: boolean;
  /** Goes ahead with a change of currency, PayU account or hostname. */
  yes?: boolean;
}

export interface Applied extends Partial<MerchantUrls> {
  merchantKey: string;
  outcome: 'added' | 'updated' | 'unchanged';
  changes: Change[];
  notes: string[];
  /** To show once. */
  webhookSecret?: string;
  /** Call it once the result has been shown. Until then, a rerun shows a new merchant's secret again. */
  finish?: () => Promise<void>;
}

/** The merchant is saved by now and may have a secret to show, so a failure is only a note. */
async function startCatalog(context: AdminContext): Promise<string[]> {
  const { catalog, merchantKey } = context.merchant;
  if (isPushed(catalog.source))
    return [`Load its products with \`chatshop catalog push FILE --merchant ${merchantKey}\`.`];
  return queueCatalogSync(context).then(
    () => [],
    () => [`Its catalog could not be queued. Run \`chatshop catalog sync --merchant ${merchantKey}\`.`],
  );
}

async function add(context: DeploymentContext, request: ApplyRequest): Promise<Applied> {
  const { config, secretsFor, dryRun } = request;
  const result: Applied = { merchantKey: config.merchantKey, outcome: 'added', changes: [], notes: [] };
  const plan = await planAdd(context, config);
  const given = secretsFor(plan.wanted);
  if (dryRun) return result;
  const added = await applyAdd(context, plan, given);
  const { urls, notes, webhookSecret, registration } = added;
  return {
    ...result,
    ...urls,
    notes: [...notes, ...(await startCatalog({ ...context, merchant: registration.merchant }))],
    webhookSecret,
    finish: () => finishAdd(context, added),
  };
}

/** Stored secrets are never replaced here, since an old list of secrets would undo a rotation. */
async function unusedSecretNotes(
  { runtime, merchant }: AdminContext,
  { secretsFor }: ApplyRequest,
  used: WantedSecret[],
): Promise<string[]> {
  const all = [...payuSecrets(false), ...catalogSecrets(merchant.catalog.source), ...storeSecrets(merchant)];
  const unused = all.filter(
    ({ owner, field }) => !used.some((each) => each.owner === owner && each.field === field),
  );
  const given = secretsFor(unused.map((secret) => ({ ...secret, required: false })));
  const readStored = {
    payu: async () => (await readPayments(runtime, merchant)).payu[merchant.payu.environment],
    catalog: () => readCatalogSecrets(runtime, merchant),
    store: () => readStoreSecrets(runtime, merchant),
  };
  const notes: string[] = [];
  for (const owner of ['payu', 'catalog', 'store'] as const) {
    const values = Object.entries(given[owner] ?? {});
    const stored: Partial<Record<string, string>> =
      values.length > 0 ? { ...(await readStored[owner]()) } : {};
    if (values.some(([field, value]) => stored[field] !== value))
      notes.push(
        `Its stored ${owner} secrets differ from those given, and stay. Replace them with \`chatshop merchant rotate ${merchant.merchantKey} --${owner}\`.`,
      );
  }
  return notes;
}

async function update(context: AdminContext, request: ApplyRequest): Promise<Applied> {
  const { config, keepStatus, secretsFor, dryRun, overwrite, yes } = request;
  const plan = await planUpdate(context, config, { keepStatus, consoleChanges: overwrite ? 'undo' : 'keep' });
  const { changes, warnings, kept } = plan;
  if (plan.needsFeed)
    throw new InputError('A new currency needs new prices. Use `chatshop merchant update` with --feed.');
  if (warnings.length > 0 && !yes && !dryRun)
    throw new InputError(`Nothing was changed, as this needs --yes. ${warnings.join(' ')}`);

  const notes = [
    ...warnings,
    ...plan.notes,
    ...(kept.length > 0
      ? [`Kept the console's ${kept.join(', ')}. \`chatshop merchant pull\` copies that to the file.`]
      : []),
    ...(await unusedSecretNotes(context, request, plan.wanted)),
  ];
  const outcome = changes.length > 0 ? 'updated' : 'unchanged';
  const result: Applied = { merchantKey: config.merchantKey, outcome, changes, notes, ...plan.urls };
  const given = secretsFor(plan.wanted);
  if (dryRun) return checkAccountChange(context, plan).then(() => result);

  if (changes.length > 0) result.webhookSecret = await applyUpdate(context, plan, given);
  if (plan.affectsProducts) notes.push(...(await startCatalog({ ...context, merchant: plan.after })));
  return { ...result, finish: () => finishUpdate(context, plan) };
}

export async function applyMerchant(context: DeploymentContext, request: ApplyRequest): Promise<Applied> {
  const { config } = request;
  const seen = await readRegistration(openTable(context.runtime, 'merchants'), config.merchantKey);
  return !seen?.merchant || isCutShortAdd(seen, config)
    ? add(context, request)
    : update({ ...context, merchant: seen.merchant }, request);
}
