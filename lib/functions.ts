import { Duration, RemovalPolicy, Size, Validations } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { mapValues } from '../functions/platform/collections';
import { type FunctionName, FUNCTIONS, QUEUES } from '../functions/platform/topology';
import { createFunctionRole } from './access';
import { type Bundles, HANDLER } from './bundle-layout';
import { stageName } from './names';
import { environmentOf, type Settings } from './settings';
import type { Stage } from './stage-config';
import type { Arns } from './statements';

export type Functions = Record<FunctionName, lambda.Function>;

interface Parts {
  arns: Arns;
  settings: Settings;
  bundles: Bundles;
}

function createFunction(scope: Construct, stage: Stage, name: FunctionName, parts: Parts): lambda.Function {
  const { memoryMb, timeoutSeconds, diskMb, inVpc, queue } = FUNCTIONS[name];
  const logGroup = new LogGroup(scope, 'Logs', {
    logGroupName: `/chatshop/${stage.name}/${name}`,
    retention: stage.logRetentionDays,
    removalPolicy: RemovalPolicy.DESTROY,
  });
  const created = new lambda.Function(scope, 'Function', {
    functionName: stageName(stage, name),
    runtime: lambda.Runtime.NODEJS_24_X,
    architecture: lambda.Architecture.ARM_64,
    code: lambda.Code.fromAsset(parts.bundles[name]),
    handler: HANDLER,
    memorySize: memoryMb,
    timeout: Duration.seconds(timeoutSeconds),
    ephemeralStorageSize: diskMb ? Size.mebibytes(diskMb) : undefined,
    environment: environmentOf(name, parts.settings),
    role: createFunctionRole(scope, stage, name, { arns: parts.arns, logGroup }),
    logGroup,
    // A worker queues its own next step. Lambda would take that for a runaway loop, and end it at the 16th.
    recursiveLoop: queue && lambda.RecursiveLoop.ALLOW,
  });
  // The `vpc` property would need a look-up, or facts about the VPC that Lambda has no use for.
  if (inVpc) (created.node.defaultChild as lambda.CfnFunction).vpcConfig = stage.vpc;
  Validations.of(created).acknowledge({
    id: 'AwsSolutions-L1',
    reason: 'Node.js 24 is the long-term release on which the bundles are tested.',
  });
  return created;
}

function runEveryMinute(scope: Construct, target: lambda.Function): void {
  // The next run makes up for a failed one, so neither EventBridge nor Lambda keeps trying.
  const once = { retryAttempts: 0, maxEventAge: Duration.minutes(1) };
  target.configureAsyncInvoke(once);
  new Rule(scope, 'Schedule', {
    schedule: Schedule.rate(Duration.minutes(1)),
    targets: [new LambdaFunction(target, once)],
  });
}

export function createFunctions(parent: Construct, stage: Stage, parts: Parts): Functions {
  return mapValues(FUNCTIONS, ({ queue, everyMinute }, name) => {
    const scope = new Construct(parent, name);
    const created = createFunction(scope, stage, name, parts);
    if (everyMinute) runEveryMinute(scope, created);
    if (queue) {
      created.addEventSourceMapping('Jobs', {
        eventSourceArn: parts.arns.queue(queue),
        batchSize: QUEUES[queue].batchSize,
        reportBatchItemFailures: true,
        // So that a backlog cannot take the concurrency that shoppers need.
        maxConcurrency: stage.maxWorkers[queue],
      });
    }
    return created;
  });
}
