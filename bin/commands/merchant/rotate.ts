import type { Merchant } from '../../../functions/merchants/merchant';
import {
  openSecretStore,
  type PayuCredentials,
  readSecret,
  writeSecret,
} from '../../../functions/merchants/secrets';
import { HOUR, isoTime } from '../../../functions/platform/clock';
import { InputError } from '../../../functions/platform/errors';
import type { Runtime } from '../../../functions/platform/runtime';
import { connect } from '../connect';
import { confirm, print } from '../terminal';
import { checkPayu } from './check-payu';
import { type MerchantOptions, requireRegistered } from './record';
import { catalogSecrets, collectSecrets, payuSecrets, type SecretOptions } from './secret-input';
import { TAKES_EFFECT } from './status';
import { newWebhookSecret, readPayments, webhookSecretLines, withCredentials } from './stored-secrets';

export interface RotateOptions extends MerchantOptions, SecretOptions {
  payu?: boolean;
  catalog?: boolean;
  webhook?: boolean;
  overlapHours: number;
  check: boolean;
}

/** A typing mistake must not close a working shop, so credentials that PayU refuses are taken back at once. */
async function rotatePayu(
  runtime: Runtime,
  merchant: Merchant,
  given: Partial<PayuCredentials>,
  check: boolean,
): Promise<void> {
  const { merchantKey } = merchant;
  const secretStore = openSecretStore(runtime);
  const before = await readPayments(secretStore, merchantKey);
  await writeSecret(secretStore, 'payments', merchantKey, withCredentials(before, merchant, given));
  if (!check) return;

  const relevant = [
    ...(given.clientId || given.clientSecret ? ['payu.token', 'payu.merchantId'] : []),
    ...(given.salt ? ['payu.salt'] : []),
  ];
  const failed = (await checkPayu(runtime, merchant)).filter(
    ({ name, outcome }) => relevant.includes(name) && outcome === 'failed',
  );
  if (failed.length === 0) return;
  await writeSecret(secretStore, 'payments', merchantKey, before);
  throw new InputError(
    `${failed.map(({ detail }) => detail).join(' ')} The old credentials are back in place. ` +
      'Check the new ones and try again, or add --no-check to keep them untried.',
  );
}

async function rotateWebhook(runtime: Runtime, merchantKey: string, overlapEnd: number): Promise<string> {
  const secretStore = openSecretStore(runtime);
  const payments = await readPayments(secretStore, merchantKey);
  const old = payments.webhookSecrets
    .map(({ secret, retiresAt = Infinity }) => ({ secret, retiresAt: Math.min(retiresAt, overlapEnd) }))
    .filter(({ retiresAt }) => retiresAt > runtime.clock.now());
  const made = newWebhookSecret();
  await writeSecret(secretStore, 'payments', merchantKey, { ...payments, webhookSecrets: [made, ...old] });
  return made.secret;
}

export async function rotateSecrets(merchantKey: string, options: RotateOptions): Promise<void> {
  if (!options.payu && !options.catalog && !options.webhook)
    throw new InputError('Say what to rotate: --payu, --catalog or --webhook.');
  const runtime = await connect(options);
  const { merchant } = await requireRegistered(runtime, merchantKey);
  const ofCatalog = options.catalog ? catalogSecrets(merchant.catalog.source) : [];
  if (options.catalog && ofCatalog.length === 0)
    throw new InputError(`The catalog source of ${merchantKey} uses no secret.`);
  if (options.webhook && options.overlapHours === 0)
    await confirm(
      options,
      "End the old webhook secret now? The merchant's endpoint will refuse events until it has the new one.",
    );

  const wanted = [...(options.payu ? payuSecrets(false) : []), ...ofCatalog];
  const given = await collectSecrets(
    options,
    wanted.map((secret) => ({ ...secret, required: false })),
  );
  const rotated = { payu: Object.keys(given.payu), catalog: Object.keys(given.catalog) };
  for (const owner of ['payu', 'catalog'] as const) {
    if (options[owner] && rotated[owner].length === 0)
      throw new InputError(
        `No ${owner.toUpperCase()}_… secret was given, so nothing was changed. See --help.`,
      );
  }

  if (options.payu) await rotatePayu(runtime, merchant, given.payu, options.check);
  if (options.catalog) {
    const secretStore = openSecretStore(runtime);
    const before = await readSecret(secretStore, 'catalog', merchantKey);
    await writeSecret(secretStore, 'catalog', merchantKey, { ...before, ...given.catalog });
  }
  const overlapEnd = runtime.clock.now() + options.overlapHours * HOUR;
  const webhookSecret = options.webhook ? await rotateWebhook(runtime, merchantKey, overlapEnd) : undefined;
  const oldSecretRetiresAt = webhookSecret && isoTime(overlapEnd);

  print(options, { merchantKey, rotated, webhookSecret, oldSecretRetiresAt }, [
    ...Object.entries(rotated)
      .filter(([, fields]) => fields.length > 0)
      .map(
        ([owner, fields]) => `Replaced the ${owner} secrets ${fields.join(', ')}, in effect ${TAKES_EFFECT}.`,
      ),
    ...(oldSecretRetiresAt
      ? [`Events are also signed with the old secret until ${oldSecretRetiresAt}.`]
      : []),
    ...webhookSecretLines(webhookSecret),
  ]);
}
