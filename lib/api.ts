import { CfnOutput, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import * as gateway from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { entriesOf } from '../functions/platform/collections';
import { FUNCTIONS } from '../functions/platform/topology';
import type { Functions } from './functions';
import { stageName } from './names';
import { domainsOf, type Stage } from './stage-config';

/** Logs the route's pattern, since the path can hold an invoice number. No query, body or IP address is logged. */
const ACCESS_LOG_FIELDS = {
  time: '$context.requestTime',
  gatewayRequestId: '$context.requestId',
  requestId: '$context.integration.requestId',
  host: '$context.domainName',
  route: '$context.routeKey',
  status: '$context.status',
  durationMs: '$context.responseLatency',
  error: '$context.error.responseType',
};

function mapDomains(scope: Construct, stage: Stage, api: gateway.HttpApi, live: gateway.HttpStage): void {
  let previous: gateway.DomainName | undefined;
  for (const { hostname, certificateArn } of domainsOf(stage)) {
    const site = new Construct(scope, hostname);
    const domainName = new gateway.DomainName(site, 'Name', {
      domainName: hostname,
      certificate: Certificate.fromCertificateArn(site, 'Certificate', certificateArn),
      securityPolicy: gateway.SecurityPolicy.TLS_1_2,
    });
    new gateway.ApiMapping(site, 'Mapping', { api, domainName, stage: live });
    new CfnOutput(site, 'DnsTarget', {
      description: `Point a CNAME record for ${hostname} here.`,
      value: domainName.regionalDomainName,
    });
    // One at a time, since API Gateway strictly limits how fast domain names are created.
    if (previous) domainName.node.addDependency(previous);
    previous = domainName;
  }
}

/** Routes are added later, so that the functions can be given the API's address without a dependency cycle. */
export function createApi(parent: Construct, stage: Stage): { api: gateway.HttpApi; publicUrl: string } {
  const scope = new Construct(parent, 'Gateway');
  const api = new gateway.HttpApi(scope, 'Api', { apiName: stageName(stage), createDefaultStage: false });
  const logGroup = new LogGroup(scope, 'Logs', {
    // This prefix keeps the group from adding to the account's size-limited log delivery policy.
    logGroupName: `/aws/vendedlogs/chatshop/${stage.name}/api`,
    retention: stage.logRetentionDays,
    removalPolicy: RemovalPolicy.DESTROY,
  });
  const live = new gateway.HttpStage(scope, 'Stage', {
    httpApi: api,
    autoDeploy: true,
    throttle: { rateLimit: stage.throttle.requestsPerSecond, burstLimit: stage.throttle.burst },
    accessLogSettings: {
      destination: new gateway.LogGroupLogDestination(logGroup),
      format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG_FIELDS)),
    },
  });
  mapDomains(scope, stage, api, live);
  return { api, publicUrl: stage.domain ? `https://${stage.domain.hostname}` : api.apiEndpoint };
}

export function addRoutes(api: gateway.HttpApi, functions: Functions): void {
  for (const [name, { routes = [] }] of entriesOf(FUNCTIONS)) {
    const integration = new HttpLambdaIntegration(name, functions[name]);
    for (const { method, path } of routes) {
      api.addRoutes({ path, methods: [gateway.HttpMethod[method]], integration });
    }
  }
  Validations.of(api).acknowledge({
    id: 'AwsSolutions-APIG4',
    reason:
      "Shops are public. Webhook signatures and a merchant's OAuth depend on the merchant, so the functions check them.",
  });
}
