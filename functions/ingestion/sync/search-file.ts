import { HeadObjectCommand } from '@aws-sdk/client-s3';
import { DeleteCommand, PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import type { CatalogProduct } from '../../catalog/product';
import { FORMAT_VERSION } from '../../catalog/search/format';
import {
  type CatalogSummary,
  productIn,
  type ProductItem,
  productPartitions,
  readSummary,
  summaryKey,
} from '../../catalog/store';
import { MINUTE } from '../../platform/clock';
import { InputError, isErrorNamed } from '../../platform/errors';
import { deleteObject } from '../../platform/objects';
import { conditionHeld, type Table } from '../../platform/table';
import { publishSearchFile } from '../search-file/publish';
import type { Ingest } from './ingest';
import { pagesOf } from './items';
import { isSearchBehind, isTooLargeToSearch, readState, retiredFilesPartition, updateState } from './state';

/** A reader that has just seen the old summary must still find its file. */
const GRACE_MS = 15 * MINUTE;

async function* allProducts(table: Table, merchantKey: string): AsyncGenerator<CatalogProduct> {
  for await (const page of pagesOf<ProductItem>(table, productPartitions(merchantKey), [
    'product',
    'formatVersion',
  ])) {
    yield* page.flatMap((item) => productIn(item) ?? []);
  }
}

/**
 * Rebuilds the search file if it is behind the products, missing, or in another release's format. It takes no
 * lock, so a long sync does not hold it up; of two builds, the one that saw the later products wins.
 */
export async function refreshSearchFile(ingest: Ingest, merchantKey: string): Promise<void> {
  const { products, bucket, clock } = ingest;
  const state = await readState(products, merchantKey);
  const current = await readSummary(products, merchantKey);
  if (isSearchBehind(state) || (current && !(await isUsable(ingest, merchantKey, current.searchFileKey)))) {
    const { version = 0 } = state;
    const built = await publishSearchFile(bucket, merchantKey, allProducts(products, merchantKey)).catch(
      async (error: unknown) => {
        if (error instanceof InputError)
          await updateState(products, merchantKey, { tooLargeVersion: version });
        throw error;
      },
    );
    const lastSyncedAt = isSearchBehind(state) || !current ? clock.now() : current.lastSyncedAt;
    const loser = await storeSummary(products, merchantKey, { ...built, lastSyncedAt }, version);
    if (loser) {
      const Item = { pk: retiredFilesPartition(merchantKey), sk: loser, retiredAt: clock.now() };
      await products.client.send(new PutCommand({ TableName: products.name, Item }));
    }
    const isNewest = {
      expression: 'attribute_not_exists(indexedVersion) OR indexedVersion < :indexedVersion',
      values: {},
    };
    await updateState(products, merchantKey, { indexedVersion: version }, isNewest);
  }
  if (state.indexedFormat !== FORMAT_VERSION && (current || isSearchBehind(state))) {
    await updateState(products, merchantKey, { indexedFormat: FORMAT_VERSION });
  }
  await deleteRetiredFiles(ingest, merchantKey);
}

/** A catalog that is too large is no job to retry: its old file answers, and its next sync reports the cause. */
export async function runSearchJob(ingest: Ingest, merchantKey: string): Promise<void> {
  if (isTooLargeToSearch(await readState(ingest.products, merchantKey))) return;
  await refreshSearchFile(ingest, merchantKey).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    ingest.log.count('CatalogSyncFailures', { reason: error.message });
  });
}

async function isUsable({ bucket }: Ingest, merchantKey: string, key: string): Promise<boolean> {
  if (!key.startsWith(`search/${merchantKey}/v${FORMAT_VERSION}-`)) return false;
  try {
    await bucket.client.send(new HeadObjectCommand({ Bucket: bucket.name, Key: key }));
    return true;
  } catch (error) {
    if (isErrorNamed(error, 'NotFound')) return false;
    throw error;
  }
}

/** Returns the key of the file that is now out of use, if any: the old one, or this one if it came too late. */
async function storeSummary(
  table: Table,
  merchantKey: string,
  summary: CatalogSummary,
  version: number,
): Promise<string | undefined> {
  const put = table.client.send(
    new PutCommand({
      TableName: table.name,
      Item: { ...summaryKey(merchantKey), formatVersion: 1, summary, version },
      ConditionExpression: 'attribute_not_exists(version) OR version <= :version',
      ExpressionAttributeValues: { ':version': version },
      ReturnValues: 'ALL_OLD',
    }),
  );
  if (!(await conditionHeld(put))) return summary.searchFileKey;
  const old = (await put).Attributes?.summary as CatalogSummary | undefined;
  // A retried write finds itself as the old item.
  return old?.searchFileKey === summary.searchFileKey ? undefined : old?.searchFileKey;
}

async function deleteRetiredFiles({ products, bucket, clock }: Ingest, merchantKey: string): Promise<void> {
  const pk = retiredFilesPartition(merchantKey);
  for await (const page of pagesOf<{ sk: string; retiredAt: number }>(products, [pk], ['sk', 'retiredAt'])) {
    for (const { sk } of page.filter(({ retiredAt }) => retiredAt + GRACE_MS <= clock.now())) {
      await deleteObject(bucket, sk);
      await products.client.send(new DeleteCommand({ TableName: products.name, Key: { pk, sk } }));
    }
  }
}

/** Tells readers that the catalog was confirmed just now. Returns its size. */
export async function confirmSummary({ products, clock }: Ingest, merchantKey: string): Promise<number> {
  const update = products.client.send(
    new UpdateCommand({
      TableName: products.name,
      Key: summaryKey(merchantKey),
      UpdateExpression: 'SET summary.lastSyncedAt = :now',
      ConditionExpression: 'attribute_exists(summary)',
      ExpressionAttributeValues: { ':now': clock.now() },
      ReturnValues: 'ALL_NEW',
    }),
  );
  if (!(await conditionHeld(update))) return 0;
  return ((await update).Attributes as { summary: CatalogSummary }).summary.productCount;
}
