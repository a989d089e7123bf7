import { CfnOutput, Stack, type StackProps, Tags } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import type { Topic } from 'aws-cdk-lib/aws-sns';
import type { Construct } from 'constructs';
import { entriesOf } from '../functions/platform/collections';
import type { FunctionName } from '../functions/platform/topology';
import { arnsOf, createOperatorPolicy } from './access';
import { createAlarms } from './alarms';
import { addRoutes, createApi } from './api';
import { type Bundles, PREBUILT_BUNDLES } from './bundle-layout';
import { createChangeStreams } from './change-streams';
import { createDashboard } from './dashboard';
import { createEmail } from './email';
import { createFunctions } from './functions';
import { GRANTS } from './grants';
import { stageName } from './names';
import { createQueues } from './queues';
import { settingsOf } from './settings';
import { parseStage, type StageFile } from './stage-config';
import { createStorage, type Storage } from './storage';

export interface ChatshopStackProps extends Omit<StackProps, 'env' | 'stackName'> {
  stage: string;
  config: StageFile;
  /** Each function's code. By default, the bundles that ship in the package. */
  bundles?: Bundles;
}

/** One stage. The `chatshop` command finds it by its name, `chatshop-<stage>`, and its `Settings` output. */
export class ChatshopStack extends Stack {
  readonly api: HttpApi;
  readonly publicUrl: string;
  readonly storage: Storage;
  readonly functions: Record<FunctionName, LambdaFunction>;
  readonly alarmTopic: Topic;
  readonly operatorPolicy: ManagedPolicy;

  constructor(
    scope: Construct,
    { stage: name, config, bundles = PREBUILT_BUNDLES, ...props }: ChatshopStackProps,
  ) {
    const stage = parseStage(name, config);
    super(scope, stageName(stage), {
      description: `chatshop, stage ${name}`,
      terminationProtection: stage.retainData,
      ...props,
      stackName: stageName(stage),
      env: { account: stage.account, region: stage.region },
    });
    // Tags on a dashboard are too new to count on in every region.
    Tags.of(this).add('chatshop:stage', name, { excludeResourceTypes: ['AWS::CloudWatch::Dashboard'] });

    const storage = createStorage(this, stage);
    const queues = createQueues(this, stage);
    const { api, publicUrl } = createApi(this, stage);
    const settings = settingsOf(stage, storage, queues, publicUrl);
    const arns = arnsOf(this, stage, storage, queues);
    const functions = createFunctions(this, stage, { arns, settings, bundles });
    addRoutes(api, functions);
    createEmail(this, stage, functions['mail-feedback']);
    createChangeStreams(this, stage, functions['catalog-stream'], arns.function('catalog-stream'));
    const { topic, alarms } = createAlarms(this, stage, { api, functions, queues });
    const { dashboardName } = createDashboard(this, stage, { api, functions, queues }, alarms);

    this.api = api;
    this.publicUrl = publicUrl;
    this.storage = storage;
    this.functions = functions;
    this.alarmTopic = topic;
    this.operatorPolicy = createOperatorPolicy(this, stage, arns);

    const catalogReaders = entriesOf(functions)
      .filter(([name]) => GRANTS[name].some((grant) => 'roles' in grant))
      .map(([, { role }]) => role?.roleArn);
    const output = (key: string, value: string, description: string): CfnOutput =>
      new CfnOutput(this, key, { value, description });
    output('PublicUrl', publicUrl, 'Where connectors, PayU and stores reach this stage.');
    output(
      'OperatorPolicyArn',
      this.operatorPolicy.managedPolicyArn,
      'For whoever runs the chatshop command.',
    );
    output('CatalogReaderRoleArns', catalogReaders.join(','), "What a merchant's catalog role must trust.");
    // Repeats the synthesis warning, since outputs are the last thing that a deployment prints.
    output(
      'AlarmEmails',
      stage.alarmEmails.join(',') ||
        "NOBODY. Set the stage's alarmEmails, or subscribe a pager to AlarmTopicArn.",
      'Each must confirm the email that SNS sends it.',
    );
    output('AlarmTopicArn', topic.topicArn, 'Subscribe a pager to this.');
    output('DashboardName', dashboardName, 'In the CloudWatch console.');
    output('Settings', this.toJsonString(settings), 'Read by the chatshop command. Holds no secret.');
  }
}
