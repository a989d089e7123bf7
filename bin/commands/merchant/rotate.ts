import { applyRotation, planRotation, type RotateRequest } from '../../../functions/admin/merchants/rotate';
import { InputError } from '../../../functions/platform/errors';
import { openAdmin } from '../context';
import { confirm, print } from '../terminal';
import type { MerchantOptions } from './options';
import { collectSecrets, type SecretOptions } from './secret-input';
import { TAKES_EFFECT, webhookSecretLines } from './text';

export type RotateOptions = MerchantOptions & SecretOptions & RotateRequest;

export async function runRotate(merchantKey: string, options: RotateOptions): Promise<void> {
  if (!options.payu && !options.catalog && !options.store && !options.webhook)
    throw new InputError('Say what to rotate: --payu, --catalog, --store or --webhook.');
  const context = await openAdmin({ ...options, merchant: merchantKey });
  const plan = await planRotation(context, options);
  if (options.webhook && options.overlapHours === 0)
    await confirm(
      options,
      "End the old webhook secret now? The merchant's endpoint will refuse events until it has the new one.",
    );

  const result = await applyRotation(context, plan, await collectSecrets(options, plan.wanted));
  const { rotated, webhookSecret, oldSecretRetiresAt } = result;
  print(options, result, [
    ...Object.entries(rotated)
      .filter(([, fields = []]) => fields.length > 0)
      .map(
        ([owner, fields]) => `Replaced the ${owner} secrets ${fields.join(', ')}, in effect ${TAKES_EFFECT}.`,
      ),
    ...(oldSecretRetiresAt
      ? [`Events are also signed with the old secret until ${oldSecretRetiresAt}.`]
      : []),
    ...webhookSecretLines(webhookSecret),
  ]);
}
