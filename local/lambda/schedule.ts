import { randomUUID } from 'node:crypto';
import type { ScheduledEvent } from 'aws-lambda';
import { type Clock, isoTime } from '../../functions/platform/clock';
import { entriesOf } from '../../functions/platform/collections';
import { FUNCTIONS } from '../../functions/platform/topology';
import { ACCOUNT, REGION } from '../aws/protocol';
import type { Functions } from './functions';

/** Runs, once, each function that EventBridge runs every minute. */
export async function runSchedule(functions: Functions, clock: Clock): Promise<void> {
  const event: ScheduledEvent = {
    version: '0',
    id: randomUUID(),
    'detail-type': 'Scheduled Event',
    source: 'aws.events',
    account: ACCOUNT,
    time: isoTime(clock.now()),
    region: REGION,
    resources: [],
    detail: {},
  };
  const scheduled = entriesOf(FUNCTIONS).filter(([, { everyMinute }]) => everyMinute);
  await Promise.all(scheduled.map(([name]) => functions.invoke(name, event)));
}
