import { DeleteSecretCommand } from '@aws-sdk/client-secrets-manager';
import { paginateScan } from '@aws-sdk/lib-dynamodb';
import { deleteCatalog } from '../../ingestion/sync/delete-catalog';
import { merchantDocumentRecords } from '../../invoices/store';
import { deleteRegistration, releaseHostnames } from '../../merchants/registry';
import {
  isBeingDeleted,
  openSecretStore,
  SECRET_KINDS,
  type SecretKind,
  secretName,
  type SecretStore,
} from '../../merchants/secrets';
import { writeInBatches } from '../../platform/batch-write';
import { isErrorNamed } from '../../platform/errors';
import type { Runtime } from '../../platform/runtime';
import { openTable } from '../../platform/table';

/** With no recovery window, during which the key could not be used again. */
async function deleteSecret(secretStore: SecretStore, kind: SecretKind, merchantKey: string): Promise<void> {
  const SecretId = secretName(secretStore, kind, merchantKey);
  await secretStore.client
    .send(new DeleteSecretCommand({ SecretId, ForceDeleteWithoutRecovery: true }))
    .catch((error: unknown) => {
      if (!isErrorNamed(error, 'ResourceNotFoundException') && !isBeingDeleted(error)) throw error;
    });
}

/** A scan, since no index lists refs, idempotency keys, payment ids or quota counters by merchant. */
async function deleteItems(runtime: Runtime, name: 'buyers' | 'orders', merchantKey: string): Promise<void> {
  const table = openTable(runtime, name);
  const scan = {
    TableName: table.name,
    ConsistentRead: true,
    ProjectionExpression: 'pk',
    FilterExpression: 'begins_with(pk, :prefix)',
    ExpressionAttributeValues: { ':prefix': `${merchantKey}#` },
  };
  for await (const { Items = [] } of paginateScan({ client: table.client }, scan)) {
    const requests = Items.map((Key) => ({ DeleteRequest: { Key } }));
    await writeInBatches(table, runtime.clock, requests);
  }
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
  await deleteItems(runtime, 'buyers', merchantKey);
  await deleteCatalog(runtime, merchantKey);
  for (const kind of SECRET_KINDS) await deleteSecret(secretStore, kind, merchantKey);
  await deleteItems(runtime, 'orders', merchantKey);
  await deleteInvoices(runtime, merchantKey);
  await releaseHostnames(merchants, merchantKey);
  await deleteRegistration(merchants, merchantKey);
}
