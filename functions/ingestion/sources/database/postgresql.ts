import { isIP } from 'node:net';
import pg from 'pg';
import type { EngineConfig } from '../../../merchants/config/database-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import type { PlainRecord } from '../../../platform/json';
import {
  addressOf,
  CONNECT_TIMEOUT_MS,
  type Connection,
  type EngineContext,
  QUERY_TIMEOUT_MS,
} from './connection';
import { INTEGER, type SqlColumn, sqlConnection, UUID } from './sql';

const { BPCHAR, BYTEA, DATE, INT2, INT4, INT8, JSON, JSONB, MONEY, NUMERIC, TIMESTAMP, TIMESTAMPTZ } =
  pg.types.builtins;

// The driver would cut times to milliseconds, read them in its own zone, and round the numbers in JSON.
const asText = { select: (column: string) => `${column}::text` };
const asInteger = { holds: INTEGER, bind: (parameter: string) => `${parameter}::bigint` };

const BY_TYPE: Partial<Record<number, Omit<SqlColumn, 'name'>>> = {
  [BYTEA]: {
    select: (column) => `encode(${column}, 'hex')`,
    bind: (parameter) => `decode(${parameter}, 'hex')`,
  },
  // The cast drops the padding.
  [BPCHAR]: asText,
  [DATE]: asText,
  [TIMESTAMP]: asText,
  [TIMESTAMPTZ]: asText,
  [JSON]: asText,
  [JSONB]: asText,
  [INT2]: asInteger,
  [INT4]: asInteger,
  [INT8]: asInteger,
  [NUMERIC]: { holds: /^-?\d+(\.\d+)?$/ },
  [MONEY]: { select: (column) => `${column}::numeric` },
  [pg.types.builtins.UUID]: { holds: UUID },
};

/** Set for each transaction, since a pooler such as PgBouncer keeps no session. */
const BEGIN = `BEGIN READ ONLY; SET LOCAL statement_timeout = ${QUERY_TIMEOUT_MS}; SET LOCAL DateStyle = ISO`;

export async function connect(
  config: EngineConfig<'postgresql'>,
  context: EngineContext,
): Promise<Connection> {
  const { host, port = 5432, database, username, tls, certificate } = config;
  const client = new pg.Client({
    host: await addressOf(config, context),
    port,
    database,
    user: username,
    password: requireSecret(context.secrets, 'password'),
    ssl: tls && { ca: certificate, servername: isIP(host) ? undefined : host, rejectUnauthorized: true },
    application_name: 'chatshop',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  });
  // A lost connection also fails the query that needs it.
  client.on('error', () => undefined);
  context.onClose(() => client.end());
  await client.connect();

  async function readOnly(text: string, values: string[] = []): Promise<pg.QueryResult<PlainRecord>> {
    await client.query(BEGIN);
    const result = await client.query<PlainRecord>(text, values);
    await client.query('ROLLBACK');
    return result;
  }

  const quote = pg.escapeIdentifier;
  const table = `${quote(config.schema)}.${quote(config.table)}`;
  const { fields } = await readOnly(`SELECT * FROM ${table} LIMIT 0`);
  return sqlConnection(config, {
    table,
    columns: fields.map(({ name, dataTypeID }) => ({ name, ...BY_TYPE[dataTypeID] })),
    quote,
    parameter: (position) => `$${position}`,
    limit: (rows) => `LIMIT ${rows}`,
    query: async (text, values) => (await readOnly(text, values)).rows,
  });
}
