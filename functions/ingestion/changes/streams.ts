import type { KinesisStreamEvent, MSKEvent, SelfManagedKafkaEvent } from 'aws-lambda';
import { parseExactJson } from '../../platform/exact-json';
import type { Message } from './event';

export type StreamEvent = KinesisStreamEvent | MSKEvent | SelfManagedKafkaEvent;

const ALIAS_PREFIX = 'merchant-';

/** Each stream calls the function by its merchant's alias, so nothing in a record can choose the merchant. */
export const aliasFor = (merchantKey: string): string => ALIAS_PREFIX + merchantKey;

export function merchantKeyOf(invokedFunctionArn = ''): string {
  const alias = invokedFunctionArn.split(':')[7];
  return alias?.startsWith(ALIAS_PREFIX) ? alias.slice(ALIAS_PREFIX.length) : '';
}

/** A tombstone's value is null, empty or left out. */
function decode(base64: string | undefined): unknown {
  return base64 ? parseExactJson(new TextDecoder().decode(Buffer.from(base64, 'base64'))) : null;
}

export function messagesOf(event: StreamEvent): Message[] {
  if ('Records' in event) {
    return event.Records.map(({ eventID, kinesis }) => ({
      value: decode(kinesis.data),
      // Debezium Server puts the record's key here.
      key: parseExactJson(kinesis.partitionKey),
      place: eventID,
    }));
  }
  return Object.values(event.records)
    .flat()
    .map(({ topic, partition, offset, key, value }) => ({
      value: decode(value),
      key: decode(key),
      place: `${topic}-${partition}:${offset}`,
      kafka: { topic, partition, offset },
    }));
}
