import { type Merchant, type MerchantFile, parseMerchant } from '../../merchants/merchant';
import { writeRegistration } from '../../merchants/registry';
import { ConflictError, InputError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { movesSource } from './changes';
import { changedSettings, withEdits } from './console-edits';
import { configOf, requireRegistered } from './registration';

/** These decide where money, secrets or buyers' details go, or what the shop may use of the deployment. */
const FOR_OPERATOR =
  /^(merchantKey|status|currency|hostname|payu|oauth|quotas|handoff\.(webhookUrl|store))\b/;

export interface Settings {
  config: Merchant;
  /** Names this version of them. */
  revision: string;
}

/** As stored now, where `context.merchant` may be some seconds old. */
export async function readSettings({ runtime, merchant }: AdminContext): Promise<Settings> {
  const seen = await requireRegistered(runtime, merchant.merchantKey);
  return { config: configOf(seen.merchant), revision: seen.revision ?? '' };
}

/**
 * A merchant's own change to its config, which `merchant apply` keeps and `merchant pull` copies to its file.
 * With the `revision` that the person was shown, it refuses to overwrite what they have not seen.
 */
export async function changeSettings(
  context: AdminContext,
  change: (config: Merchant) => MerchantFile,
  { revision }: { revision?: string } = {},
): Promise<Merchant> {
  const { runtime } = context;
  const { merchantKey, shopHost } = context.merchant;
  const seen = await requireRegistered(runtime, merchantKey);
  // Parsed again, so that a default which is newer than the stored config does not count as a change.
  const before = parseMerchant(configOf(seen.merchant));
  const after = parseMerchant(change(structuredClone(before)));
  const merchant = { ...after, secretVersions: seen.merchant.secretVersions, shopHost };
  const changed = changedSettings(before, after);
  if (changed.length === 0) return merchant;
  if (changed.some((path) => FOR_OPERATOR.test(path)) || movesSource(before, after))
    throw new InputError('Only whoever runs this service can change that setting.');

  const conflict = new ConflictError(
    'Somebody else changed the settings meanwhile, so nothing was saved. Look at them again.',
  );
  if (revision !== undefined && revision !== (seen.revision ?? '')) throw conflict;
  await audit(context, 'settings.change', changed.join(', '));
  const consoleEdits = withEdits(seen.consoleEdits, before, changed);
  if (!(await writeRegistration(runtime, merchantKey, seen, { merchant, consoleEdits }))) throw conflict;
  return merchant;
}
