import { Duration } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { METRIC_NAMESPACE, type Metric as MetricName } from '../functions/platform/log';
import type { Functions } from './functions';
import type { Queues } from './queues';
import type { Stage } from './stage-config';

/** The resources that the alarms and the dashboard monitor. */
export interface Monitored {
  api: HttpApi;
  functions: Functions;
  queues: Queues;
}

/** One of the counts that the functions write to their logs. */
export function countMetric(stage: Stage, metricName: MetricName, minutes = 5): Metric {
  return new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { stage: stage.name },
    statistic: 'Sum',
    period: Duration.minutes(minutes),
  });
}
