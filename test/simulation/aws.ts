import { EventEmitter } from 'node:events';
import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { unmarshall } from '@aws-sdk/util-dynamodb';
import dynalite from 'dynalite';
import { DUE_INDEX } from '../../functions/platform/topology';
import { createKms } from '../../local/aws/kms';
import { resourceName } from '../../local/aws/names';
import { createSecretsManager } from '../../local/aws/secrets-manager';
import { createSes, SEND_EMAIL_PATH } from '../../local/aws/ses';
import { createSqs } from '../../local/aws/sqs';

export const ENDPOINT = 'http://127.0.0.1:9';
const MAX_SDK_RETRIES = 2;

export const jsonReply = (statusCode, body) => ({
  statusCode,
  headers: {},
  body: Buffer.from(JSON.stringify(body)),
});

// The sweeper's queries of empty shards are two fifths of all calls, and most of a call's cost is inside the SDK.
// So those skip the SDK, though not their delay or their faults.
const { send: sendThroughSdk } = DynamoDBDocumentClient.prototype;
DynamoDBDocumentClient.prototype.send = function (command, ...rest) {
  return (
    this.config.requestHandler.queryEmptyShard(command.input) ?? sendThroughSdk.call(this, command, ...rest)
  );
};

/** The local stack's stand-ins with no socket in front, and a history of every order, buyer and stock item. */
export function createAws(timeline, { indexLagMs, onWrite }) {
  const [dynamodb] = dynalite({ createTableMs: 0 }).listeners('request');
  const sqs = createSqs(timeline, ENDPOINT);
  const ses = createSes();
  const services = {
    SES: { SendEmail: ses.sendEmail },
    AmazonSQS: sqs.actions,
    TrentService: createKms(),
    secretsmanager: createSecretsManager(),
  };
  /** Table name, then pk, then each version with its time. A deletion is a version with no item. */
  const history = { [resourceName('orders')]: new Map(), [resourceName('buyers')]: new Map() };

  const stockHistory = new Map();
  /** Replies by request, since the merchant does not change once it is set up. */
  const merchantReads = new Map();

  const itemsAt = (table, time) =>
    [...history[table].values()].flatMap((versions) => versions.findLast(({ at }) => at <= time)?.item ?? []);

  function remember({ TableName, Item, Key }) {
    const pk = (Item ?? Key).pk.S;
    if (!history[TableName] || !/#(order|ref)#/.test(pk)) return;
    const versions = history[TableName].get(pk) ?? [];
    const item = Item && unmarshall(Item);
    history[TableName].set(pk, [...versions, { at: timeline.now(), item }]);
    onWrite(versions.at(-1)?.item, item);
  }

  const dueIn = (table, time, values) =>
    itemsAt(table, time).filter(
      ({ dueShard, dueAt }) => dueShard === values[':shard'] && dueAt <= values[':now'],
    );

  /** Answers from the past, as an index that lags does. */
  function queryDueIndex({ TableName, ExpressionAttributeValues: values }) {
    const due = dueIn(TableName, timeline.now() - indexLagMs(), unmarshall(values));
    return jsonReply(200, { Items: due.map(({ pk }) => ({ pk: { S: pk } })) });
  }

  function askDynalite({ headers }, body) {
    return new Promise((resolve) => {
      const request = Object.assign(new EventEmitter(), { method: 'POST', url: '/', headers });
      dynamodb(request, {
        setHeader: () => undefined,
        end(text) {
          resolve({ statusCode: this.statusCode, headers: {}, body: Buffer.from(text) });
        },
      });
      request.emit('data', body);
      request.emit('end');
    });
  }

  async function rememberStock({ headers }, { TableName, Key }) {
    const request = { headers: { ...headers, 'x-amz-target': 'DynamoDB_20120810.GetItem' } };
    const { body } = await askDynalite(request, Buffer.from(JSON.stringify({ TableName, Key })));
    const version = { at: timeline.now(), item: unmarshall(JSON.parse(body.toString()).Item) };
    stockHistory.set(Key.sk.S, [...(stockHistory.get(Key.sk.S) ?? []), version]);
  }

  /** Reads an SDK request, and returns its name and a function that carries it out. */
  function prepare(request) {
    const target = request.path === SEND_EMAIL_PATH ? 'SES.SendEmail' : request.headers['x-amz-target'];
    const [service, action] = target.split('.');
    const body = Buffer.concat([request.body]);
    const input = JSON.parse(body.toString());
    const kind = (input.Item ?? input.Key)?.pk.S.split('#')[1];
    async function run() {
      if (input.IndexName === DUE_INDEX.name) return queryDueIndex(input);
      if (input.TableName === resourceName('merchants') && /^(Scan|GetItem)$/.test(action)) {
        const key = body.toString();
        if (!merchantReads.has(key)) merchantReads.set(key, await askDynalite(request, body));
        return { ...merchantReads.get(key) };
      }
      if (input.TableName === resourceName('merchants')) merchantReads.clear();
      if (!services[service]) {
        const reply = await askDynalite(request, body);
        if (reply.statusCode === 200 && /^(Put|Delete)Item$/.test(action)) remember(input);
        if (reply.statusCode === 200 && action === 'UpdateItem' && kind === 'stock')
          await rememberStock(request, input);
        return reply;
      }
      try {
        return jsonReply(200, services[service][action](input));
      } catch (error) {
        return jsonReply(400, { __type: error.type, message: error.message });
      }
    }
    return { site: [action, kind].filter(Boolean).join(' '), isDynamo: !services[service], run };
  }

  /** Real SDK clients with these options hand each request to `send`, and back off in virtual time. */
  function clientOptions(send, sleep) {
    const token = (count) => ({ getRetryCount: () => count, getRetryDelay: () => 0 });
    return {
      endpoint: ENDPOINT,
      region: 'ap-south-1',
      credentials: { accessKeyId: 'simulation', secretAccessKey: 'simulation' },
      requestHandler: {
        handle: async (request) => ({ response: await send(prepare(request)) }),
        queryEmptyShard({ IndexName, TableName, ExpressionAttributeValues: values }) {
          if (IndexName !== DUE_INDEX.name || dueIn(TableName, timeline.now(), values).length > 0)
            return undefined;
          const run = async () => ({ Items: dueIn(TableName, timeline.now() - indexLagMs(), values) });
          return send({ site: 'Query', isDynamo: true, run }).then((reply) => {
            if (!reply.Items) throw new Error('The query was refused.');
            return reply;
          });
        },
      },
      // Signing is most of a call's cost, and no stand-in checks a signature.
      signer: {
        async sign(request) {
          request.headers.authorization =
            'AWS4-HMAC-SHA256 Credential=s/20270101/r/s/aws4_request, SignedHeaders=host, Signature=0';
          request.headers['x-amz-date'] = '20270101T000000Z';
          return request;
        },
      },
      retryStrategy: {
        acquireInitialRetryToken: async () => token(0),
        async refreshRetryTokenForRetry(last, { errorType }) {
          if (last.getRetryCount() >= MAX_SDK_RETRIES || errorType === 'CLIENT_ERROR')
            throw new Error('No retry.');
          await sleep(100 * 2 ** last.getRetryCount());
          return token(last.getRetryCount() + 1);
        },
        recordSuccess: () => undefined,
      },
    };
  }

  return {
    sqs,
    ses,
    clientOptions,
    orders: () => itemsAt(resourceName('orders'), Infinity),
    refHistories: () => [...history[resourceName('buyers')].values()],
    stockHistories: () => [...stockHistory.values()],
    nextDueAt: () =>
      Math.min(
        ...Object.keys(history).flatMap((table) =>
          itemsAt(table, Infinity).map(({ dueAt }) => (dueAt < Number.MAX_SAFE_INTEGER ? dueAt : Infinity)),
        ),
      ),
  };
}
