import { CfnOutput, type Stack } from 'aws-cdk-lib';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import {
  ConfigurationSet,
  EmailIdentity,
  EmailSendingEvent,
  EventDestination,
  Identity,
} from 'aws-cdk-lib/aws-ses';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { LambdaSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import { stageName } from './names';
import type { Stage } from './stage-config';

/** The sender's domain, and the path of its bounces and complaints. A stage with no sender gets none of it. */
export function createEmail(stack: Stack, stage: Stage, feedback: IFunction): void {
  if (!stage.email) return;
  const scope = new Construct(stack, 'Email');
  const topic = new Topic(scope, 'Feedback', {
    topicName: stageName(stage, 'mail-feedback'),
    enforceSSL: true,
  });
  topic.addSubscription(new LambdaSubscription(feedback));
  new ConfigurationSet(scope, 'ConfigurationSet', {
    configurationSetName: stageName(stage),
    reputationMetrics: true,
  }).addEventDestination('Feedback', {
    destination: EventDestination.snsTopic(topic),
    events: [EmailSendingEvent.BOUNCE, EmailSendingEvent.COMPLAINT],
  });

  const { from, createIdentity } = stage.email;
  if (!createIdentity) return;
  const { dkimRecords } = new EmailIdentity(scope, 'Identity', {
    identity: Identity.domain(from.slice(from.indexOf('@') + 1)),
    // SES would also forward each bounce, with the buyer's receipt in it, to the sender's mailbox.
    feedbackForwarding: false,
  });
  new CfnOutput(stack, 'EmailDnsRecords', {
    value: dkimRecords.map(({ name, value }) => `${name} CNAME ${value}`).join(', '),
    description: 'SES sends nothing until these are in DNS.',
  });
}
