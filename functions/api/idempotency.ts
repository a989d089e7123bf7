import { PutCommand } from '@aws-sdk/lib-dynamodb';
import type { AdminContext } from '../admin/context';
import { DAY, epochSeconds } from '../platform/clock';
import { ConflictError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem } from '../platform/table';
import { insertItem } from '../platform/versioned';
import type { Operation, OperationRequest } from './operation';

const KEPT_MS = 30 * DAY;

/** No write's reply has buyer details, so it is stored as it is. */
const upgradeRequest = upgradeOnRead<{ requestHash: string; reply?: unknown }>('API request');

/**
 * Binds a key to its first request, and gives a repeat the first reply, so that a late retry undoes nothing newer.
 * There is no lock: each write is itself safe to run twice at once, or again after a crash.
 */
export async function runOnce(
  context: AdminContext,
  operation: Operation,
  request: OperationRequest<Record<string, unknown>>,
): Promise<unknown> {
  const { adminTable, merchant, clock } = context;
  const key = { pk: `${merchant.merchantKey}#api-requests`, sk: request.requestId };
  const requestHash = sha256(JSON.stringify([operation.name, request.id, request.input]));
  const record = { ...key, formatVersion: 1, requestHash, ttl: epochSeconds(clock.now() + KEPT_MS) };

  if (!(await insertItem(adminTable, record))) {
    const earlier = await getItem(adminTable, key, upgradeRequest);
    if (earlier && earlier.requestHash !== requestHash)
      throw new ConflictError('This Idempotency-Key was used for another request. Give a new one.');
    if (earlier?.reply) return earlier.reply;
  }
  const reply = await operation.run(context, request);
  if (!operation.isUnfinished?.(reply))
    await adminTable.client.send(new PutCommand({ TableName: adminTable.name, Item: { ...record, reply } }));
  return reply;
}
