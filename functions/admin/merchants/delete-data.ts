import { DeleteSecretCommand } from '@aws-sdk/client-secrets-manager';
import { REF_LIFE_MS, refKey } from '../../buyers/store';
import { merchantDiscounts } from '../../discounts/store';
import { deleteCatalog } from '../../ingestion/sync/delete-catalog';
import { pagesOf } from '../../ingestion/sync/items';
import { COUNTER_KINDS } from '../../insight/counters';
import { merchantDocumentRecords } from '../../invoices/store';
import { deleteRegistration } from '../../merchants/registry';
import {
  isBeingDeleted,
  openSecretStore,
  SECRET_KINDS,
  type SecretKind,
  secretName,
  type SecretStore,
} from '../../merchants/secrets';
import { merchantOrderPages, paymentKey } from '../../orders/store';
import { refusalKey } from '../../payu/refusals';
import { writeInBatches } from '../../platform/batch-write';
import { collect } from '../../platform/collections';
import { dueKeysOf, listedKeysOf } from '../../platform/due';
import { isErrorNamed } from '../../platform/errors';
import type { Runtime } from '../../platform/runtime';
import { openTable, type Table } from '../../platform/table';

/** Every partition of the admin table, after `<merchantKey>#`. Any test that writes to another one fails. */
export const ADMIN_KINDS = [
  'api-keys',
  'api-requests',
  'audit',
  'mail',
  'sessions',
  'sign-in',
  ...COUNTER_KINDS.map((kind) => `insight#${kind}`),
  ...['toPack', 'attention', 'uncollected', 'owed', 'failing', 'dated', 'backfill'].map(
    (list) => `list#${list}`,
  ),
];

/** With no recovery window, during which the key could not be used again. */
async function deleteSecret(secretStore: SecretStore, kind: SecretKind, merchantKey: string): Promise<void> {
  const SecretId = secretName(secretStore, kind, merchantKey);
  await secretStore.client
    .send(new DeleteSecretCommand({ SecretId, ForceDeleteWithoutRecovery: true }))
    .catch((error: unknown) => {
      if (!isErrorNamed(error, 'ResourceNotFoundException') && !isBeingDeleted(error)) throw error;
    });
}

function deleteKeys({ clock }: Runtime, table: Table, keys: string[]): Promise<void> {
  return writeInBatches(
    table,
    clock,
    [...new Set(keys)].map((pk) => ({ DeleteRequest: { Key: { pk } } })),
  );
}

async function deleteBuyers(runtime: Runtime, merchantKey: string): Promise<void> {
  const buyers = openTable(runtime, 'buyers');
  // A ref that has details and no order is due by the end of its life. The others go with their orders.
  await deleteKeys(
    runtime,
    buyers,
    await dueKeysOf(buyers, merchantKey, runtime.clock.now() + 2 * REF_LIFE_MS),
  );
  for await (const keys of listedKeysOf(buyers, merchantKey)) await deleteKeys(runtime, buyers, keys);
}

async function deleteOrders(runtime: Runtime, merchantKey: string): Promise<void> {
  const [orders, buyers] = [openTable(runtime, 'orders'), openTable(runtime, 'buyers')];
  for await (const page of merchantOrderPages(orders, merchantKey, {})) {
    // An order goes after what only it can find, so that a second run finds the rest.
    await deleteKeys(
      runtime,
      buyers,
      page.map(({ buyerRef }) => refKey(merchantKey, buyerRef)),
    );
    const payments = page.flatMap(({ attempts }) =>
      attempts.map(({ payuId }) => paymentKey(merchantKey, payuId)),
    );
    await deleteKeys(runtime, orders, payments);
    await deleteKeys(
      runtime,
      orders,
      page.map(({ pk }) => pk),
    );
  }
  const codes = await collect(merchantDiscounts(orders, merchantKey));
  await deleteKeys(runtime, orders, [...codes.map(({ uses }) => uses.pk), refusalKey(merchantKey).pk]);
  for await (const keys of listedKeysOf(orders, merchantKey)) await deleteKeys(runtime, orders, keys);
}

async function deleteAdminItems(runtime: Runtime, merchantKey: string): Promise<void> {
  const admin = openTable(runtime, 'admin');
  const partitions = ADMIN_KINDS.map((kind) => `${merchantKey}#${kind}`);
  for await (const keys of pagesOf<{ pk: string; sk: string }>(admin, partitions, ['pk', 'sk']))
    await writeInBatches(
      admin,
      runtime.clock,
      keys.map((Key) => ({ DeleteRequest: { Key } })),
    );
}

/** The counters stay, so that a seller who is added again repeats no number. */
async function deleteInvoices(runtime: Runtime, merchantKey: string): Promise<void> {
  const invoices = openTable(runtime, 'invoices');
  const requests = [];
  for await (const { pk, sk } of merchantDocumentRecords(invoices, merchantKey))
    requests.push({ DeleteRequest: { Key: { pk, sk } } });
  await writeInBatches(invoices, runtime.clock, requests);
}

/** For a merchant whose config is already deleted. Its registration goes last, so a crash leaves a trace. */
export async function deleteMerchantData(runtime: Runtime, merchantKey: string): Promise<void> {
  const merchants = openTable(runtime, 'merchants');
  const secretStore = openSecretStore(runtime);
  await deleteBuyers(runtime, merchantKey);
  await deleteOrders(runtime, merchantKey);
  await deleteCatalog(runtime, merchantKey);
  for (const kind of SECRET_KINDS) await deleteSecret(secretStore, kind, merchantKey);
  await deleteInvoices(runtime, merchantKey);
  await deleteAdminItems(runtime, merchantKey);
  await deleteRegistration(merchants, merchantKey);
}
