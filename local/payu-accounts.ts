import type { Merchant } from '../functions/merchants/merchant';
import { openSecretStore, type PaymentSecrets, readSecret, secretName } from '../functions/merchants/secrets';
import { allMerchants } from '../functions/merchants/store';
import type { Runtime } from '../functions/platform/runtime';
import { openTable } from '../functions/platform/table';
import type { LocalAws } from './aws/server';
import { type Account, ANY } from './payu/ledger';

const WRITES = /^(Put|Update|Delete|Create|BatchWrite)/;

/** The simulator refuses a credential that starts with "wrong", so that users can try that failure. */
const expectedCredential = (credential: string): string => credential.replace(/^wrong/i, 'right');

/** Gives every merchant a simulator account with its stored credentials, and one with those that it is trying. */
export function storedAccounts(aws: LocalAws, runtime: Runtime): () => Promise<Account[]> {
  const table = openTable(runtime, 'merchants');
  const secretStore = openSecretStore(runtime);
  const namePrefix = secretName(secretStore, 'payments', '');
  /** By merchant key, the id of a secret's version that no stored merchant names yet. */
  const staged = new Map<string, string>();
  /** By version id. A version never changes, and adding a fleet would otherwise read each one for each merchant. */
  const versions = new Map<string, PaymentSecrets>();
  let accounts: Promise<Account[]> | undefined;

  aws.observe(({ service, action, parameters }) => {
    if (!WRITES.test(action)) return;
    const tables = [parameters.TableName, ...Object.keys(parameters.RequestItems ?? {})];
    if (service === 'secretsmanager' || tables.includes(table.name)) accounts = undefined;
    const name = String(parameters.SecretId);
    if (action === 'PutSecretValue' && name.startsWith(namePrefix))
      staged.set(name.slice(namePrefix.length), String(parameters.ClientRequestToken));
  });

  async function accountsOf(
    owner: Pick<Merchant, 'merchantKey' | 'secretVersions'>,
    merchantId: string,
    key: string,
  ): Promise<Account[]> {
    const id = owner.secretVersions?.payments?.id;
    const secrets =
      versions.get(id ?? '') ?? (await readSecret(secretStore, 'payments', owner).catch(() => undefined));
    if (id && secrets) versions.set(id, secrets);
    return Object.values(secrets?.payu ?? {}).map(({ clientId, clientSecret, salt }) => ({
      merchantKey: owner.merchantKey,
      merchantId,
      key,
      clientId: expectedCredential(clientId),
      clientSecret: expectedCredential(clientSecret),
      salt: expectedCredential(salt),
    }));
  }

  async function read(): Promise<Account[]> {
    const found: Account[] = [];
    for await (const merchant of allMerchants(table)) {
      const { merchantKey, payu, secretVersions } = merchant;
      if (staged.get(merchantKey) === secretVersions?.payments?.id) staged.delete(merchantKey);
      found.push(...(await accountsOf(merchant, payu.merchantId, payu.key ?? merchantKey)));
    }
    for (const [merchantKey, id] of staged)
      found.push(
        ...(await accountsOf({ merchantKey, secretVersions: { payments: { id, label: '' } } }, ANY, ANY)),
      );
    return found;
  }

  return () =>
    (accounts ??= read().catch((error: unknown) => {
      accounts = undefined;
      throw error;
    }));
}
