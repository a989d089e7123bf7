import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { DAY, epochSeconds } from '../platform/clock';
import { listedUnderMerchant } from '../platform/due';
import { sha256 } from '../platform/hash';
import { conditionHeld, getItem } from '../platform/table';
import type { CheckoutContext } from './context';

const KEY_LIFE_MS = 7 * DAY;

/** Ties a key to its arguments and to an order. It stores no answer, so a failure is never replayed. */
export interface KeyClaim {
  argumentsHash: string;
  invoiceNumber: string;
}

const claimKey = ({ merchant }: CheckoutContext, idempotencyKey: string): string =>
  `${merchant.merchantKey}#key#${sha256(idempotencyKey)}`;

export function readKeyClaim(
  context: CheckoutContext,
  idempotencyKey: string,
): Promise<KeyClaim | undefined> {
  return getItem<KeyClaim>(context.orders, { pk: claimKey(context, idempotencyKey) });
}

/** False if, since `seen` was read, another call tied the key to other arguments or another order. */
export function writeKeyClaim(
  context: CheckoutContext,
  idempotencyKey: string,
  claim: KeyClaim,
  seen: KeyClaim | undefined,
): Promise<boolean> {
  const pk = claimKey(context, idempotencyKey);
  const put = new PutCommand({
    TableName: context.orders.name,
    Item: {
      pk,
      ...listedUnderMerchant(pk),
      ...claim,
      ttl: epochSeconds(context.clock.now() + KEY_LIFE_MS),
    },
    ConditionExpression:
      'attribute_not_exists(pk) OR (argumentsHash = :hash AND invoiceNumber IN (:mine, :seen))',
    ExpressionAttributeValues: {
      ':hash': claim.argumentsHash,
      ':mine': claim.invoiceNumber,
      ':seen': (seen ?? claim).invoiceNumber,
    },
  });
  return conditionHeld(context.orders.client.send(put));
}
