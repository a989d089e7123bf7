import { isDeepStrictEqual } from 'node:util';
import type { Merchant } from '../../../functions/merchants/merchant';
import {
  readRegistration,
  type Registration,
  releaseHostnames,
  replaceRegistration,
} from '../../../functions/merchants/registry';
import { openSecretStore, writeSecret } from '../../../functions/merchants/secrets';
import { InputError } from '../../../functions/platform/errors';
import type { Runtime } from '../../../functions/platform/runtime';
import { openTable } from '../../../functions/platform/table';
import { connect } from '../connect';
import { asJson, printable } from '../terminal';
import { addressesOf, addressLines } from './addresses';
import { loadCatalog, vetFeed } from './load-catalog';
import { claimOwnHostname, type MerchantOptions, noSuchMerchant, readMerchantFile, register } from './record';
import { catalogSecrets, collectSecrets, payuSecrets, type SecretOptions } from './secret-input';
import { newWebhookSecret, readPayments, webhookSecretLines, withCredentials } from './stored-secrets';

export interface AddOptions extends MerchantOptions, SecretOptions {
  feed?: string;
}

/** The key must be free, unless this same file's `add` was cut short. */
async function requireFreeKey(runtime: Runtime, merchant: Merchant): Promise<Registration | undefined> {
  const { merchantKey } = merchant;
  const seen = await readRegistration(openTable(runtime, 'merchants'), merchantKey);
  if (!seen || (seen.unfinished === 'add' && isDeepStrictEqual(seen.merchant, merchant))) return seen;
  if (!seen.merchant) throw noSuchMerchant(merchantKey, seen);
  throw new InputError(
    `The merchant ${merchantKey} already exists. Change it with \`chatshop merchant update\`.`,
  );
}

export async function addMerchant(path: string, options: AddOptions): Promise<void> {
  const { merchant } = await readMerchantFile(path);
  const { merchantKey, catalog, handoff } = merchant;
  await vetFeed(merchant, options.feed);
  const runtime = await connect(options);
  const merchants = openTable(runtime, 'merchants');
  const secretStore = openSecretStore(runtime);
  await requireFreeKey(runtime, merchant);
  const given = await collectSecrets(options, [...payuSecrets(true), ...catalogSecrets(catalog.source)]);
  // Again, since a prompt can stay open for long, and what follows overwrites the key's secrets.
  const seen = await requireFreeKey(runtime, merchant);

  await claimOwnHostname(runtime, merchant);
  // An add that was cut short may have shown its secret already.
  const [shown] = seen ? (await readPayments(secretStore, merchantKey)).webhookSecrets : [];
  const webhookSecrets = handoff.webhookUrl ? [shown ?? newWebhookSecret()] : [];
  const payments = withCredentials({ payu: {}, webhookSecrets }, merchant, given.payu);
  await writeSecret(secretStore, 'payments', merchantKey, payments);
  if (Object.keys(given.catalog).length > 0)
    await writeSecret(secretStore, 'catalog', merchantKey, given.catalog);
  const begun = await register(runtime, merchantKey, seen, { merchant, unfinished: 'add' });
  await releaseHostnames(merchants, merchantKey, merchant.hostname);

  const addresses = addressesOf(runtime, merchant);
  const webhookSecret = webhookSecrets[0]?.secret;
  if (!options.json) {
    const title = `Added ${printable(merchant.name)} as ${merchantKey}, on PayU's ${merchant.payu.environment}.`;
    console.log([title, '', ...addressLines(addresses), ...webhookSecretLines(webhookSecret), ''].join('\n'));
  }
  const { report, lines } = await loadCatalog(runtime, merchant, options.feed);
  console.log(
    options.json
      ? asJson({ merchantKey, ...addresses, webhookSecret, catalog: report })
      : [...lines, `Try it all with \`chatshop merchant check ${merchantKey}\`.`].join('\n'),
  );
  // If another command has changed the merchant meanwhile, that write dropped the mark.
  await replaceRegistration(merchants, merchantKey, begun, { merchant, changedAt: runtime.clock.now() });
}
