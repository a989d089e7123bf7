import type { FunctionName, QueueName, TableName } from '../../functions/platform/topology';
import { ACCOUNT } from './protocol';

export const STAGE = 'local';
export const BUCKET = `chatshop-${STAGE}-catalog`;

export const resourceName = (name: TableName | QueueName | FunctionName): string =>
  `chatshop-${STAGE}-${name}`;

export const queueUrl = (endpoint: string, queueName: string): string =>
  `${endpoint}/${ACCOUNT}/${queueName}`;
