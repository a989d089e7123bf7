import {
  DeleteMessageCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  type Message,
  type QueueAttributeName,
  ReceiveMessageCommand,
  SendMessageCommand,
  SQSClient,
} from '@aws-sdk/client-sqs';
import { quickCallOptions, setting } from '../platform/runtime';
import { type QueueName, QUEUES } from '../platform/topology';
import { audit, ofDeployment } from './audit';
import type { DeploymentContext } from './context';

export interface RedriveRequest {
  /** Defaults to every queue. */
  queue?: QueueName;
  /** Counts the dead letters, and moves none. */
  dryRun?: boolean;
}

async function attribute(client: SQSClient, QueueUrl: string, name: QueueAttributeName): Promise<string> {
  const reply = await client.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: [name] }));
  return reply.Attributes?.[name] ?? '';
}

async function deadLettersOf(client: SQSClient, queueUrl: string): Promise<string> {
  const policy = JSON.parse(await attribute(client, queueUrl, 'RedrivePolicy')) as {
    deadLetterTargetArn: string;
  };
  const QueueName = policy.deadLetterTargetArn.split(':').at(-1);
  const { QueueUrl = '' } = await client.send(new GetQueueUrlCommand({ QueueName }));
  return QueueUrl;
}

async function moveAll(client: SQSClient, from: string, to: string): Promise<number> {
  // Sent before it is deleted, so an interruption can repeat a job but never lose one.
  async function move({ Body, Attributes, ReceiptHandle }: Message): Promise<void> {
    const MessageGroupId = Attributes?.MessageGroupId;
    await client.send(new SendMessageCommand({ QueueUrl: to, MessageBody: Body, MessageGroupId }));
    await client.send(new DeleteMessageCommand({ QueueUrl: from, ReceiptHandle }));
  }
  const receive = {
    QueueUrl: from,
    MaxNumberOfMessages: 10,
    MessageSystemAttributeNames: ['MessageGroupId' as const],
    // Without a wait, SQS asks only some of its servers, and can report an empty queue that is not.
    WaitTimeSeconds: 2,
  };
  for (let moved = 0; ;) {
    const { Messages = [] } = await client.send(new ReceiveMessageCommand(receive));
    if (Messages.length === 0) return moved;
    await Promise.all(Messages.map(move));
    moved += Messages.length;
  }
}

/** Moves failed jobs back to their queues, and returns how many from each. */
export async function redriveJobs(
  context: DeploymentContext,
  request: RedriveRequest,
): Promise<Partial<Record<QueueName, number>>> {
  const { runtime } = context;
  if (!request.dryRun) await audit(ofDeployment(context), 'jobs.redrive', request.queue);
  const client = new SQSClient({ ...quickCallOptions(runtime), useQueueUrlAsEndpoint: false });
  const counts: Partial<Record<QueueName, number>> = {};
  for (const queue of request.queue ? [request.queue] : (Object.keys(QUEUES) as QueueName[])) {
    const queueUrl = setting(runtime, QUEUES[queue].setting);
    const deadLetters = await deadLettersOf(client, queueUrl);
    counts[queue] = request.dryRun
      ? Number(await attribute(client, deadLetters, 'ApproximateNumberOfMessages'))
      : await moveAll(client, deadLetters, queueUrl);
  }
  return counts;
}
