import type { SQSBatchResponse, SQSRecord } from 'aws-lambda';
import { SECOND } from '../../functions/platform/clock';
import { entriesOf } from '../../functions/platform/collections';
import { type FunctionName, FUNCTIONS, QUEUES, VISIBILITY_FACTOR } from '../../functions/platform/topology';
import { ACCOUNT, arn, REGION } from '../aws/protocol';
import { type LocalQueue, md5, type Message, type Sqs } from '../aws/sqs';
import type { Functions } from './functions';

const MAX_BATCHES_AT_ONCE = 8;
/** How soon a delayed or failed message is noticed. New ones are taken at once. */
const POLL_MS = 200;

export interface Pollers {
  /** Resolves when no job is running or ready. Delayed and failed jobs wait for the clock. */
  idle(): Promise<void>;
  /** Leaves jobs in their queues until `resume`. */
  pause(): void;
  resume(): void;
  stop(): void;
}

function toRecord(queue: LocalQueue, { id, body, sentAt, receiveCount }: Message): SQSRecord {
  return {
    messageId: id,
    receiptHandle: id,
    body,
    md5OfBody: md5(body),
    attributes: {
      ApproximateReceiveCount: String(receiveCount),
      ApproximateFirstReceiveTimestamp: String(sentAt),
      SentTimestamp: String(sentAt),
      SenderId: ACCOUNT,
    },
    messageAttributes: {},
    eventSource: 'aws:sqs',
    eventSourceARN: arn('sqs', queue.name),
    awsRegion: REGION,
  };
}

/** Stands in for Lambda's SQS event source, with partial batch failures, for each function that consumes a queue. */
export function startPollers(sqs: Sqs, functions: Functions): Pollers {
  const consumers = entriesOf(FUNCTIONS).flatMap(([name, { queue, timeoutSeconds }]) => {
    if (!queue) return [];
    const hideForMs = VISIBILITY_FACTOR * timeoutSeconds * SECOND;
    const batches = new Set<Promise<unknown>>();
    return { name, queue: sqs.queues[queue], batchSize: QUEUES[queue].batchSize, hideForMs, batches };
  });
  let isPaused = false;

  async function deliver(name: FunctionName, queue: LocalQueue, messages: Message[]): Promise<void> {
    const Records = messages.map((message) => toRecord(queue, message));
    const result = await functions.invoke<SQSBatchResponse | undefined>(name, { Records });
    const failed = new Set(result?.batchItemFailures.map(({ itemIdentifier }) => itemIdentifier));
    for (const message of messages) if (!failed.has(message.id)) queue.messages.delete(message);
  }

  function poll(): void {
    for (const { name, queue, batchSize, hideForMs, batches } of consumers) {
      while (!isPaused && batches.size < MAX_BATCHES_AT_ONCE) {
        const messages = sqs.receive(queue, batchSize, hideForMs);
        if (messages.length === 0) break;
        const batch: Promise<void> = deliver(name, queue, messages)
          // A crash is already reported, and leaves the whole batch to be delivered again.
          .catch(() => undefined)
          .then(() => batches.delete(batch))
          .then(poll);
        batches.add(batch);
      }
    }
  }

  const timer = setInterval(poll, POLL_MS);
  // Deferred, so that messages sent together arrive together.
  sqs.onMessage(() => queueMicrotask(poll));

  return {
    async idle() {
      for (poll(); consumers.some(({ batches }) => batches.size > 0); poll()) {
        await Promise.all(consumers.flatMap(({ batches }) => [...batches]));
      }
    },
    pause: () => void (isPaused = true),
    resume() {
      isPaused = false;
      poll();
    },
    stop() {
      isPaused = true;
      clearInterval(timer);
    },
  };
}
