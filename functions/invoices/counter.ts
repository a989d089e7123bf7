import { PutCommand, UpdateCommand } from '@aws-sdk/lib-dynamodb';
import type { Clock } from '../platform/clock';
import { shardOf } from '../platform/hash';
import { conditionHeld, getItem, type Table } from '../platform/table';
import { type DocumentKey, type DocumentRecord, readDocumentRecord } from './store';

const MAX_ROUNDS = 40;
const PAUSE_STEP_MS = 20;

/** The last serial of one series, and the `sk` of the document that took it. */
interface Counter {
  last: number;
  lastDocument: string;
}

/** Does nothing if the document has its serial already, or has been deleted. */
async function storeSerial({ client, name }: Table, Key: DocumentKey, serial: number): Promise<void> {
  const update = new UpdateCommand({
    TableName: name,
    Key,
    UpdateExpression: 'SET #serial = :serial',
    ConditionExpression: 'attribute_exists(pk) AND attribute_not_exists(#serial)',
    ExpressionAttributeNames: { '#serial': 'serial' },
    ExpressionAttributeValues: { ':serial': serial },
  });
  await conditionHeld(client.send(update));
}

function advance({ client, name }: Table, next: DocumentKey & Counter & { ttl: number }): Promise<boolean> {
  const put = new PutCommand({
    TableName: name,
    Item: next,
    ConditionExpression: 'attribute_not_exists(pk) OR #last = :seen',
    ExpressionAttributeNames: { '#last': 'last' },
    ExpressionAttributeValues: { ':seen': next.last - 1 },
  });
  return conditionHeld(client.send(put));
}

/**
 * Gives a stored document the next serial of its series, or returns the one that it has. Nobody advances the counter
 * until its last serial is on its document, so a crash leaves no gap. That write touches no order and needs no KMS,
 * so trouble with one order cannot hold up the next.
 */
export async function takeSerial(
  { invoices, clock }: { invoices: Table; clock: Clock },
  { pk, sk, merchantKey, series, ttl }: DocumentRecord,
): Promise<number> {
  const key = { pk: `${merchantKey}#counter`, sk: series };
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    // The counter is read first. Otherwise a twin of this job could number the document between the two reads.
    const counter = await getItem<Counter>(invoices, key);
    if (counter) await storeSerial(invoices, { pk, sk: counter.lastDocument }, counter.last);
    const own = await readDocumentRecord(invoices, { pk, sk });
    if (!own) throw new Error('The invoice was removed with its merchant.');
    if (own.serial !== undefined) return own.serial;

    const serial = (counter?.last ?? 0) + 1;
    if (await advance(invoices, { ...key, last: serial, lastDocument: sk, ttl })) {
      await storeSerial(invoices, { pk, sk }, serial);
      return serial;
    }
    await clock.sleep(shardOf(`${sk} ${round}`, round * PAUSE_STEP_MS));
  }
  throw new Error('An invoice counter kept changing under a compare-and-set.');
}
