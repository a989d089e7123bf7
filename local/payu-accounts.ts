import { openSecretStore, readSecret } from '../functions/merchants/secrets';
import { allMerchants } from '../functions/merchants/store';
import type { Runtime } from '../functions/platform/runtime';
import { openTable } from '../functions/platform/table';
import type { LocalAws } from './aws/server';
import type { Account } from './payu/ledger';

const WRITES = /^(Put|Update|Delete|Create|BatchWrite)/;

/** A credential that starts with "wrong" is one that the simulator refuses, so that failure can be tried too. */
const asPayuKnowsIt = (credential: string): string => credential.replace(/^wrong/i, 'right');

/** Gives every stored merchant a simulator account with the credentials that were stored for it. */
export function storedAccounts(aws: LocalAws, runtime: Runtime): () => Promise<Account[]> {
  const table = openTable(runtime, 'merchants');
  const secretStore = openSecretStore(runtime);
  let accounts: Promise<Account[]> | undefined;

  aws.observe(({ service, action, parameters }) => {
    if (!WRITES.test(action)) return;
    const tables = [parameters.TableName, ...Object.keys(parameters.RequestItems ?? {})];
    if (service === 'secretsmanager' || tables.includes(table.name)) accounts = undefined;
  });

  async function read(): Promise<Account[]> {
    const found: Account[] = [];
    for await (const { merchantKey, payu } of allMerchants(table)) {
      const secrets = await readSecret(secretStore, 'payments', merchantKey).catch(() => undefined);
      for (const { clientId, clientSecret, salt } of Object.values(secrets?.payu ?? {})) {
        found.push({
          merchantKey,
          merchantId: payu.merchantId,
          key: payu.key ?? merchantKey,
          clientId: asPayuKnowsIt(clientId),
          clientSecret: asPayuKnowsIt(clientSecret),
          salt: asPayuKnowsIt(salt),
        });
      }
    }
    return found;
  }

  return () =>
    (accounts ??= read().catch((error: unknown) => {
      accounts = undefined;
      throw error;
    }));
}
