import { isIP, isIPv6 } from 'node:net';
import { Binary, BSON, type Document, Long, MongoClient, ObjectId } from 'mongodb';
import type { EngineConfig } from '../../../merchants/config/database-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { mapValues } from '../../../platform/collections';
import type { PlainRecord } from '../../../platform/json';
import {
  addressOf,
  CONNECT_TIMEOUT_MS,
  type Connection,
  type EngineContext,
  type Filter,
  QUERY_TIMEOUT_MS,
} from './connection';
import { fromExtendedJson } from './values';

const SAMPLE_SIZE = 100;
/** Older Java and C# drivers store a UUID under the old subtype. */
const UUID_SUBTYPES = [Binary.SUBTYPE_UUID, Binary.SUBTYPE_UUID_OLD, Binary.SUBTYPE_DEFAULT];
const CANONICAL = { relaxed: false };

const toText = (value: unknown): string => BSON.EJSON.stringify(value, CANONICAL);
const fromText = (text: string): unknown => BSON.EJSON.parse(text, CANONICAL);

/** Every value that would be shown as this text. */
function valuesShownAs(text: string): unknown[] {
  return [
    text,
    ...(/^-?\d{1,19}$/.test(text) ? [Long.fromString(text)] : []),
    ...(/^[\da-f]{24}$/.test(text) ? [new ObjectId(text)] : []),
    ...(/^[\da-f]{32}$/.test(text)
      ? UUID_SUBTYPES.map((subtype) => Binary.createFromHexString(text, subtype))
      : []),
  ];
}

function conditionOf(filter: Filter): Document {
  const test =
    'from' in filter ? { $gte: fromText(filter.from) } : { $in: filter.among.flatMap(valuesShownAs) };
  return { [filter.column]: test };
}

export async function connect(config: EngineConfig<'mongodb'>, context: EngineContext): Promise<Connection> {
  const { host, port = 27017, username, authSource, tls, certificate, pageSize } = config;
  const address = await addressOf(config, context);
  const client = new MongoClient(`mongodb://${isIPv6(address) ? `[${address}]` : address}:${port}`, {
    // Otherwise the driver would dial whatever members the server names, unchecked.
    directConnection: true,
    readPreference: 'primaryPreferred',
    auth: { username, password: requireSecret(context.secrets, 'password') },
    authSource,
    tls,
    ca: certificate,
    servername: isIP(host) ? undefined : host,
    appName: 'chatshop',
    maxPoolSize: 1,
    connectTimeoutMS: CONNECT_TIMEOUT_MS,
    serverSelectionTimeoutMS: CONNECT_TIMEOUT_MS / 3,
    promoteLongs: false,
  });
  context.onClose(() => client.close());
  const collection = client.db(config.database).collection(config.collection);
  // Under $in, a value is never an operator's argument, as it would be beside a name such as $where.
  const fixed = mapValues(config.where, (value) => ({
    $in: typeof value === 'string' ? valuesShownAs(value) : [value],
  }));

  function find(conditions: Document[], sort: Record<string, 1 | -1>, limit: number): Promise<Document[]> {
    const options = { sort, limit, batchSize: limit, maxTimeMS: QUERY_TIMEOUT_MS };
    return collection.find({ $and: [fixed, ...conditions] }, options).toArray();
  }

  const sample = await find([], { _id: 1 }, SAMPLE_SIZE);
  return {
    columnNames: [...new Set(['_id', ...sample.flatMap((document) => Object.keys(document))])],
    async page(filter, after) {
      // A plain $gt would match only the ids of the last one's type.
      const rest = after === undefined ? [] : [{ $expr: { $gt: ['$_id', { $literal: fromText(after) }] } }];
      const found = await find([...rest, ...(filter ? [conditionOf(filter)] : [])], { _id: 1 }, pageSize);
      return {
        rows: found.map(
          (document) => fromExtendedJson(BSON.EJSON.serialize(document, CANONICAL)) as PlainRecord,
        ),
        next: found.length === pageSize ? toText(found.at(-1)?._id) : undefined,
      };
    },
    async latest(column) {
      const [document] = await find([{ [column]: { $ne: null } }], { [column]: -1 }, 1);
      const value = column
        .split('.')
        .reduce((parent, name) => parent?.[name] as Document | undefined, document);
      return value === undefined ? undefined : toText(value);
    },
  };
}
