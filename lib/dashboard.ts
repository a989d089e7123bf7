import {
  type Alarm,
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type Metric,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import { entriesOf } from '../functions/platform/collections';
import type { Metric as MetricName } from '../functions/platform/log';
import { countMetric, type Monitored } from './metrics';
import { stageName } from './names';
import type { Stage } from './stage-config';

const FULL_WIDTH = 24;

const graph = (title: string, left: Metric[]): GraphWidget =>
  new GraphWidget({ title, left, width: FULL_WIDTH / 3 });

/** One line for each function or queue. */
function lines<Item>(items: Record<string, Item>, metricOf: (item: Item) => Metric): Metric[] {
  return entriesOf(items).map(([label, item]) => metricOf(item).with({ label }));
}

export function createDashboard(
  scope: Construct,
  stage: Stage,
  { api, functions, queues }: Monitored,
  alarms: Alarm[],
): Dashboard {
  const counts = (...names: MetricName[]): Metric[] => names.map((name) => countMetric(stage, name));
  return new Dashboard(scope, 'Dashboard', {
    // Dashboard names are global in an account, so this one includes the region.
    dashboardName: stageName(stage, stage.region),
    widgets: [
      [new AlarmStatusWidget({ title: 'Alarms', alarms, width: FULL_WIDTH, height: 4 })],
      [
        graph('Sales', counts('LinksCreated', 'OrdersPaid', 'OrdersDelivered')),
        graph('Orders in trouble', counts('OrdersUndelivered', 'OrdersNeedingAttention')),
        graph('Failed calls', counts('PayuAuthFailures', 'PayuErrors', 'RateLimited', 'InternalErrors')),
      ],
      [
        graph('Requests', [
          api.metricCount({ statistic: 'Sum' }),
          api.metricClientError(),
          api.metricServerError(),
        ]),
        graph(
          'Request latency',
          ['p50', 'p95', 'p99'].map((statistic) => api.metricLatency({ statistic, label: statistic })),
        ),
        graph('Catalogs', [
          ...counts('CatalogSyncs', 'CatalogSyncFailures'),
          countMetric(stage, 'StaleCatalogs', 1),
        ]),
      ],
      [
        graph(
          'Function errors',
          lines(functions, (lambda) => lambda.metricErrors()),
        ),
        graph(
          'Function throttles',
          lines(functions, (lambda) => lambda.metricThrottles()),
        ),
        graph(
          'Function duration (p95)',
          lines(functions, (lambda) => lambda.metricDuration({ statistic: 'p95' })),
        ),
      ],
      [
        graph(
          'Jobs waiting',
          lines(queues, ({ jobs }) => jobs.metricApproximateNumberOfMessagesVisible()),
        ),
        graph(
          'Oldest job',
          lines(queues, ({ jobs }) => jobs.metricApproximateAgeOfOldestMessage()),
        ),
        graph(
          'Dead letters',
          lines(queues, ({ deadLetters }) => deadLetters.metricApproximateNumberOfMessagesVisible()),
        ),
      ],
    ],
  });
}
