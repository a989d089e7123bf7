import { Annotations, Duration, Stack } from 'aws-cdk-lib';
import {
  Alarm,
  ComparisonOperator,
  type IMetric,
  MathExpression,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import { entriesOf } from '../functions/platform/collections';
import { countMetric, type Monitored } from './metrics';
import { stageName } from './names';
import type { Stage } from './stage-config';

interface AlarmSpec {
  /** Its heading in the runbook. */
  entry: string;
  /** Tells apart the alarms that share an entry. */
  subject?: string;
  /** What it means for a shopper or a merchant. */
  impact: string;
  metric: IMetric;
  when: { atLeast: number } | 'silent';
  /** `[m, n]`: the alarm fires if m of the last n periods breach. A period is five minutes unless the metric has its own. */
  periods?: [number, number];
}

function errorAlarms(stage: Stage, { api, functions }: Monitored): AlarmSpec[] {
  return [
    ...entriesOf(functions).map(([name, lambda]): AlarmSpec => ({
      entry: 'function-errors',
      subject: name,
      impact: `The function ${name} keeps crashing or timing out.`,
      metric: lambda.metricErrors(),
      when: { atLeast: 1 },
      periods: [2, 3],
    })),
    {
      entry: 'api-errors',
      impact: 'Shoppers, PayU or stores are getting 5xx replies.',
      metric: api.metricServerError(),
      when: { atLeast: 5 },
      periods: [2, 3],
    },
    {
      entry: 'internal-errors',
      impact: 'Tool calls or jobs are failing for a reason that the code does not expect.',
      metric: countMetric(stage, 'InternalErrors', 15),
      when: { atLeast: 5 },
    },
  ];
}

function orderAlarms(stage: Stage, { functions, queues }: Monitored): AlarmSpec[] {
  return [
    {
      entry: 'orders-undelivered',
      impact: 'A buyer has paid, and the merchant has not received the order or a later event about it.',
      metric: countMetric(stage, 'OrdersUndelivered'),
      when: { atLeast: 1 },
      // Stays on between early retries, rather than paging for each.
      periods: [1, 12],
    },
    {
      entry: 'orders-needing-attention',
      impact: 'A buyer paid twice, paid the wrong amount, or paid for an order that cannot be sent.',
      metric: countMetric(stage, 'OrdersNeedingAttention'),
      when: { atLeast: 1 },
    },
    {
      entry: 'payu-auth-failures',
      impact: "PayU refuses a merchant's credentials, so that merchant can neither sell nor settle.",
      metric: countMetric(stage, 'PayuAuthFailures'),
      when: { atLeast: 1 },
      periods: [2, 6],
    },
    {
      entry: 'sweeper-stopped',
      impact: 'Nothing is retried, reconciled, deleted or synced on schedule.',
      metric: functions.tick.metricInvocations(),
      when: 'silent',
      periods: [2, 2],
    },
    {
      entry: 'order-backlog',
      impact: 'Paid orders are reaching merchants late.',
      metric: queues.orders.jobs.metricApproximateAgeOfOldestMessage(),
      when: { atLeast: Duration.minutes(15).toSeconds() },
      periods: [2, 2],
    },
  ];
}

function catalogAlarms(stage: Stage): AlarmSpec[] {
  return [
    {
      entry: 'stale-catalogs',
      impact: 'A merchant is selling from old prices and stock.',
      metric: countMetric(stage, 'StaleCatalogs'),
      when: { atLeast: 1 },
    },
    {
      entry: 'held-prices',
      impact: 'Products are off sale until their new prices are confirmed.',
      metric: countMetric(stage, 'CatalogsWithHeldPrices', 60),
      when: { atLeast: 1 },
      // Stays on between hourly syncs, rather than paging for each.
      periods: [1, 2],
    },
    {
      entry: 'catalog-sync-failures',
      impact: 'A quarter or more of catalog syncs are failing or being held.',
      // Among many merchants some sync always fails, and is retried. One that stays broken goes stale.
      metric: new MathExpression({
        label: 'Syncs that failed (%)',
        expression: 'IF(failed >= 3, 100 * failed / (failed + FILL(succeeded, 0)), 0)',
        usingMetrics: {
          failed: countMetric(stage, 'CatalogSyncFailures', 60),
          succeeded: countMetric(stage, 'CatalogSyncs', 60),
        },
        period: Duration.hours(1),
      }),
      when: { atLeast: 25 },
    },
  ];
}

function emailAlarms(stage: Stage): AlarmSpec[] {
  if (!stage.email) return [];
  // Four fifths of the rates at which SES puts an account under review.
  const rates = { Bounce: 0.04, Complaint: 0.0008 };
  return [
    {
      entry: 'emails-failing',
      impact: 'SES has refused a receipt or a notice for 15 minutes.',
      metric: countMetric(stage, 'EmailsFailing'),
      when: { atLeast: 1 },
      // Stays on between hourly retries, rather than paging for each.
      periods: [1, 15],
    },
    {
      entry: 'emails-paused',
      impact: "A merchant's buyers get no emails, because too many bounced or were marked as spam.",
      metric: countMetric(stage, 'EmailsPaused'),
      when: { atLeast: 1 },
    },
    ...entriesOf(rates).map(([kind, atLeast]) => ({
      entry: 'email-reputation',
      subject: kind.toLowerCase(),
      impact: "SES is close to reviewing the account, which could stop every merchant's emails.",
      metric: new Metric({
        namespace: 'AWS/SES',
        metricName: `Reputation.${kind}Rate`,
        period: Duration.hours(1),
      }),
      when: { atLeast },
    })),
  ];
}

function deadLetterAlarms({ queues }: Monitored): AlarmSpec[] {
  return entriesOf(queues).map(([name, { deadLetters }]) => ({
    entry: 'dead-letters',
    subject: name,
    impact: `A job on the ${name} queue failed every time that it was tried.`,
    metric: deadLetters.metricApproximateNumberOfMessagesVisible(),
    when: { atLeast: 1 },
  }));
}

/** Not encrypted: CloudWatch cannot publish under SNS's own key, and an alarm holds nothing but counts. */
function createTopic(scope: Construct, stage: Stage): Topic {
  const topic = new Topic(scope, 'Topic', { topicName: stageName(stage, 'alarms'), enforceSSL: true });
  // Enforcing TLS replaces the topic's default policy, which is what lets alarms publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
  for (const address of new Set(stage.alarmEmails)) topic.addSubscription(new EmailSubscription(address));
  if (stage.alarmEmails.length === 0) {
    Annotations.of(topic).addWarningV2(
      'chatshop:noAlarmEmails',
      `NOBODY IS TOLD when an alarm of stage ${stage.name} goes off, even for a paid order that its merchant never got. ` +
        "Put an address in the stage's alarmEmails, or subscribe a pager to the AlarmTopicArn output.",
    );
  }
  return topic;
}

export function createAlarms(
  parent: Construct,
  stage: Stage,
  monitored: Monitored,
): { topic: Topic; alarms: Alarm[] } {
  const scope = new Construct(parent, 'Alarms');
  const topic = createTopic(scope, stage);
  const specs = [
    ...errorAlarms(stage, monitored),
    ...orderAlarms(stage, monitored),
    ...catalogAlarms(stage),
    ...emailAlarms(stage),
    ...deadLetterAlarms(monitored),
  ];
  const alarms = specs.map(({ entry, subject, impact, metric, when, periods = [1, 1] }) => {
    const name = subject ? `${entry}-${subject}` : entry;
    const alarm = new Alarm(scope, name, {
      alarmName: stageName(stage, name),
      alarmDescription: `${impact} See docs/runbook.md#${entry}`,
      metric,
      datapointsToAlarm: periods[0],
      evaluationPeriods: periods[1],
      ...(when === 'silent'
        ? {
            threshold: 1,
            comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
            treatMissingData: TreatMissingData.BREACHING,
          }
        : { threshold: when.atLeast, treatMissingData: TreatMissingData.NOT_BREACHING }),
    });
    alarm.addAlarmAction(new SnsAction(topic));
    return alarm;
  });
  return { topic, alarms };
}
