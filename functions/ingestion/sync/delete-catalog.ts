import { paginateListObjectsV2 } from '@aws-sdk/client-s3';
import { type ProductKey, productPartitions } from '../../catalog/store';
import { holdersPartition } from '../../inventory/hold-limits';
import { stockPartitions } from '../../inventory/stock';
import { writeInBatches } from '../../platform/batch-write';
import { type Bucket, openCatalogBucket } from '../../platform/bucket';
import { InputError } from '../../platform/errors';
import { deleteObject } from '../../platform/objects';
import type { Runtime } from '../../platform/runtime';
import { openTable } from '../../platform/table';
import { changePartitions } from '../changes/stored-rows';
import { heldPartition } from './held-products';
import { pagesOf } from './items';
import { reportsPartition } from './report';
import { isLocked, readState, retiredFilesPartition, stateKey } from './state';

/** Deletes everything that a merchant has in the products table and the catalog bucket. Safe to repeat. */
export async function deleteCatalog(runtime: Runtime, merchantKey: string): Promise<void> {
  const products = openTable(runtime, 'products');
  const state = await readState(products, merchantKey);
  if (state.worker && isLocked(state, runtime.clock.now())) {
    throw new InputError(`A catalog sync for ${merchantKey} is under way. Try again when it has finished.`);
  }

  const partitions = [
    ...productPartitions(merchantKey),
    ...changePartitions(merchantKey),
    ...stockPartitions(merchantKey),
    holdersPartition(merchantKey),
    heldPartition(merchantKey),
    reportsPartition(merchantKey),
    retiredFilesPartition(merchantKey),
    stateKey(merchantKey).pk,
  ];
  for await (const keys of pagesOf<ProductKey>(products, partitions, ['pk', 'sk'])) {
    const requests = keys.map((Key) => ({ DeleteRequest: { Key } }));
    await writeInBatches(products, runtime.clock, requests);
  }
  await deleteObjects(openCatalogBucket(runtime), merchantKey);
}

async function deleteObjects(bucket: Bucket, merchantKey: string): Promise<void> {
  const list = (Prefix: string, Delimiter?: string): ReturnType<typeof paginateListObjectsV2> =>
    paginateListObjectsV2({ client: bucket.client }, { Bucket: bucket.name, Prefix, Delimiter });

  for await (const { CommonPrefixes: kinds = [] } of list('', '/')) {
    for (const kind of kinds) {
      for await (const { Contents = [] } of list(`${kind.Prefix}${merchantKey}/`)) {
        await Promise.all(Contents.flatMap(({ Key }) => (Key ? deleteObject(bucket, Key) : [])));
      }
    }
  }
}
