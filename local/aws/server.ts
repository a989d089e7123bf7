import { EventEmitter } from 'node:events';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { join } from 'node:path';
import dynalite from 'dynalite';
import { type Clock, systemClock } from '../../functions/platform/clock';
import { entriesOf } from '../../functions/platform/collections';
import { isRecord, parseJson } from '../../functions/platform/json';
import type { AwsClientOptions } from '../../functions/platform/runtime';
import { QUEUES, type Setting, TABLES } from '../../functions/platform/topology';
import { close, hasOwnHost, listen, readBody, sendJson } from '../http';
import { createKms, KEY_ARN } from './kms';
import { BUCKET, queueUrl, resourceName, STAGE } from './names';
import { AwsError, type JsonService, REGION } from './protocol';
import { s3Action, createS3 } from './s3';
import { answerFormUpload, type FormUpload, isFormUpload } from './s3-post';
import { createSecretsManager } from './secrets-manager';
import { answerSes, CONFIGURATION_SET, createSes, MAIL_FROM, SEND_EMAIL_PATH, type Ses } from './ses';
import { createSqs, type Sqs } from './sqs';
import { assumeRoleReply } from './sts';
import { createMissingTables } from './tables';

const MAX_REQUEST_BYTES = 16 * 1024 * 1024;
const SECRET_ACCESS_KEY = 'local';
const WRITES = /^(PutItem|UpdateItem|BatchWriteItem)$/;

export interface AwsCall {
  /** The access key id: a function's name, `operator`, `local` for the stack itself, or an assumed role's name. */
  caller: string;
  /** As IAM names it: `dynamodb`, `s3`, `sqs`, `kms`, `secretsmanager`, `ses`, `lambda` or `sts`. */
  service: string;
  action: string;
  /** For S3, `/<bucket>/<key>`. */
  path: string;
  /** The request as sent on the wire; for S3, its query. */
  parameters: Record<string, unknown>;
}

export interface AwsOptions {
  clock?: Clock;
  dataDir?: string;
  /** Serves Lambda's Invoke. Returns undefined for an unknown function. */
  invoke?: (functionName: string, event: unknown) => Promise<unknown> | undefined;
}

export interface LocalAws {
  endpoint: string;
  /** The settings that name a table, queue, bucket, key or secret. */
  settings: Partial<Record<Setting, string>>;
  sqs: Sqs;
  ses: Ses;
  clientOptions(caller: string): AwsClientOptions;
  /** The observer is called after each call has been answered. */
  observe(observer: (call: AwsCall) => void): void;
  stop(): Promise<void>;
}

/** DynamoDB does not keep the order of a map's keys, while dynalite would. */
function withMapsReordered(input: unknown): Buffer {
  const reorder = (name: string, value: unknown): unknown =>
    name === 'M' && isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? 1 : -1)))
      : value;
  return Buffer.from(JSON.stringify(input, reorder));
}

function answerJson(response: ServerResponse, service: JsonService | undefined, call: AwsCall): void {
  try {
    const action = service?.[call.action];
    if (!action)
      throw new AwsError('UnknownOperationException', `No stand-in for ${call.service}:${call.action}.`);
    sendJson(response, 200, action(call.parameters as never));
  } catch (error) {
    const type = error instanceof AwsError ? error.type : 'ValidationException';
    sendJson(response, 400, { __type: type, message: (error as Error).message });
  }
}

async function answerInvoke(response: ServerResponse, result: Promise<unknown> | undefined): Promise<void> {
  if (!result) {
    response.setHeader('x-amzn-errortype', 'ResourceNotFoundException');
    return sendJson(response, 404, { message: 'Function not found' });
  }
  try {
    sendJson(response, 200, (await result) ?? null);
  } catch (error) {
    response.setHeader('x-amz-function-error', 'Unhandled');
    sendJson(response, 200, { errorType: (error as Error).name, errorMessage: (error as Error).message });
  }
}

/** Every AWS service that the product uses, with its tables, queues and bucket, behind one loopback URL. */
export async function startAws({ clock = systemClock, dataDir, invoke }: AwsOptions = {}): Promise<LocalAws> {
  // dynalite closes its database along with its server, so the other services share that server.
  const server = dynalite({ createTableMs: 0, path: dataDir && join(dataDir, 'tables') });
  const [dynamodb] = server.listeners('request') as [RequestListener];
  const endpoint = await listen(server, 0);
  const s3 = createS3(endpoint, dataDir);
  const sqs = createSqs(clock, endpoint);
  const ses = createSes(dataDir);
  const jsonServices: Partial<Record<string, JsonService>> = {
    sqs: sqs.actions,
    kms: createKms(dataDir),
    secretsmanager: createSecretsManager(dataDir),
  };
  const observers: ((call: AwsCall) => void)[] = [];

  async function storeUpload({ caller, key, file }: FormUpload): Promise<void> {
    await s3.put(key, file);
    const call = { caller, service: 's3', action: 'PutObject', path: `/${BUCKET}/${key}`, parameters: {} };
    for (const observer of observers) observer(call);
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (isFormUpload(request) && hasOwnHost(request))
      return answerFormUpload(request, response, SECRET_ACCESS_KEY, storeUpload);
    const { method = 'GET', url = '/', headers } = request;
    const [, caller, service] =
      /Credential=([^/]+)\/\d+\/[^/]+\/([^/]+)/.exec(headers.authorization ?? '') ?? [];
    if (!caller || !service || !hasOwnHost(request)) return sendJson(response, 403, { message: 'Forbidden' });
    const action = String(headers['x-amz-target']).split('.')[1] ?? '';
    const call: AwsCall = { caller, service, action, path: url, parameters: {} };
    response.on('close', () => observers.forEach((observer) => observer(call)));

    if (service === 's3') {
      const target = new URL(endpoint + url);
      call.action = s3Action(method, target);
      call.path = decodeURIComponent(target.pathname);
      call.parameters = Object.fromEntries(target.searchParams);
      return s3.handle(request, response);
    }
    const body = await readBody(request, MAX_REQUEST_BYTES);
    if (!body) return sendJson(response, 413, { message: 'Request too large' });
    if (service === 'sts') {
      const form = new URLSearchParams(body.toString());
      Object.assign(call, { action: form.get('Action'), parameters: Object.fromEntries(form) });
      if (call.action !== 'AssumeRole') return void response.writeHead(400).end();
      return void response.end(assumeRoleReply(form.get('RoleArn') ?? '', clock));
    }
    const input = parseJson(body.toString());
    if (service === 'lambda') {
      const FunctionName = decodeURIComponent(url.split('/')[3] ?? '');
      Object.assign(call, { action: 'InvokeFunction', parameters: { FunctionName } });
      return answerInvoke(response, invoke?.(FunctionName, input));
    }
    call.parameters = { ...(input as object) };
    if (service === 'ses' && url === SEND_EMAIL_PATH) {
      call.action = 'SendEmail';
      return answerSes(response, ses, call.parameters as never);
    }
    if (service !== 'dynamodb') return answerJson(response, jsonServices[service], call);
    // A replay, since the body is already read, and since dynalite throws if a real request is cut off.
    const replay = Object.assign(new EventEmitter(), { method, url, headers });
    dynamodb(replay as IncomingMessage, response);
    replay.emit('data', WRITES.test(action) && body.includes('"M":') ? withMapsReordered(input) : body);
    replay.emit('end');
  }

  server.removeAllListeners('request');
  server.on('request', (request, response) => void route(request, response).catch(() => response.destroy()));

  const clientOptions = (caller: string): AwsClientOptions => ({
    endpoint,
    region: REGION,
    credentials: { accessKeyId: caller, secretAccessKey: SECRET_ACCESS_KEY },
  });
  await Promise.all([createMissingTables(clientOptions('local')), s3.openBucket()]);

  return {
    endpoint,
    settings: {
      STAGE,
      SECRET_PREFIX: `chatshop/${STAGE}`,
      BUYER_KEY_ID: KEY_ARN,
      CATALOG_BUCKET: BUCKET,
      MAIL_FROM,
      MAIL_CONFIGURATION_SET: CONFIGURATION_SET,
      ...Object.fromEntries(entriesOf(TABLES).map(([name, { setting }]) => [setting, resourceName(name)])),
      ...Object.fromEntries(
        entriesOf(QUEUES).map(([name, { setting }]) => [setting, queueUrl(endpoint, resourceName(name))]),
      ),
    },
    sqs,
    ses,
    clientOptions,
    observe: (observer) => void observers.push(observer),
    stop: async () => void (await Promise.all([close(server), s3.stop()])),
  };
}
