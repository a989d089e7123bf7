import { Token } from 'aws-cdk-lib';
import type { Quotas } from '../functions/merchants/merchant';
import { PAYU_ENDPOINTS } from '../functions/payu/endpoints';
import { mapValues, sum } from '../functions/platform/collections';
import { InputError } from '../functions/platform/errors';
import { type FunctionName, FUNCTIONS, type Setting } from '../functions/platform/topology';
import { WIDGET_FILE } from './bundle-layout';
import { secretPrefix, stageName } from './names';
import type { Queues } from './queues';
import type { Stage } from './stage-config';
import type { Storage } from './storage';

const MAX_ENVIRONMENT_BYTES = 4096;
/** More than any name, URL or ARN that CloudFormation fills in here. */
const GENERATED_VALUE_BYTES = 120;

const DEFAULT_QUOTAS: Quotas = {
  merchantWrites: 600,
  callerWrites: 30,
  callerHolds: 5,
  addressHolds: 50,
  addressCodePercent: 50,
  merchantCodeTries: 120,
  callerCodeTries: 10,
  merchantPayuChecks: 1200,
  callerPayuChecks: 40,
};

export type Settings = Record<Setting, string>;

export function settingsOf(
  stage: Stage,
  { tables, bucket, buyerKey }: Storage,
  queues: Queues,
  publicUrl: string,
): Settings {
  const endpoints = mapValues(PAYU_ENDPOINTS, (hosts, name) => ({ ...hosts, ...stage.payuEndpoints[name] }));
  return {
    STAGE: stage.name,
    PUBLIC_URL: publicUrl,
    SHOP_DOMAIN: stage.shopDomain?.hostname ?? '',
    ALLOWED_ORIGINS: stage.allowedOrigins.join(','),
    ALLOWED_PRIVATE_HOSTS: stage.allowedPrivateHosts
      .map(({ host, merchants }) => (merchants === '*' ? host : `${host}=${merchants.join('+')}`))
      .join(','),
    PRIVATE_PROFILE_HOSTS: '',
    PAYU_ENDPOINTS: JSON.stringify(endpoints),
    QUOTAS: JSON.stringify({ ...DEFAULT_QUOTAS, ...stage.quotas }),
    SECRET_PREFIX: secretPrefix(stage),
    MAIL_FROM: stage.email?.from ?? '',
    MAIL_CONFIGURATION_SET: stageName(stage),
    MAIL_TEST_RECIPIENTS: 'merchant',
    WIDGET_FILE: `/var/task/${WIDGET_FILE}`,
    CATALOG_LOOKUP_FUNCTION: stageName(stage, 'catalog-lookup'),
    BUYER_KEY_ID: buyerKey.keyArn,
    CATALOG_BUCKET: bucket.bucketName,
    MERCHANTS_TABLE: tables.merchants.tableName,
    PRODUCTS_TABLE: tables.products.tableName,
    ORDERS_TABLE: tables.orders.tableName,
    BUYERS_TABLE: tables.buyers.tableName,
    INVOICES_TABLE: tables.invoices.tableName,
    ADMIN_TABLE: tables.admin.tableName,
    ORDER_QUEUE_URL: queues.orders.jobs.queueUrl,
    CATALOG_QUEUE_URL: queues.catalog.jobs.queueUrl,
  };
}

/** The settings that the topology lists for the function. The size is checked here, before a deployment can fail on it. */
export function environmentOf(name: FunctionName, settings: Settings): Record<string, string> {
  const entries = FUNCTIONS[name].settings.map((setting) => [setting, settings[setting]] as const);
  const sizes = entries.map(([setting, value]) =>
    Buffer.byteLength(
      JSON.stringify([setting, Token.isUnresolved(value) ? 'x'.repeat(GENERATED_VALUE_BYTES) : value]),
    ),
  );
  if (sum(sizes) > MAX_ENVIRONMENT_BYTES) {
    throw new InputError(
      `The settings of ${name} are over Lambda's limit of 4 KB. Shorten allowedPrivateHosts or allowedOrigins.`,
    );
  }
  return Object.fromEntries(entries);
}
