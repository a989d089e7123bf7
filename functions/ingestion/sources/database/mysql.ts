import { connect as dial } from 'node:net';
import mysql, { type FieldPacket, type RowDataPacket } from 'mysql2/promise';
import type { EngineConfig } from '../../../merchants/config/database-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import {
  addressOf,
  CONNECT_TIMEOUT_MS,
  type Connection,
  type EngineContext,
  QUERY_TIMEOUT_MS,
} from './connection';
import { type SqlColumn, sqlConnection } from './sql';

const { BIT, BLOB, STRING, TIMESTAMP, VAR_STRING } = mysql.Types;
const BINARY_CHARACTER_SET = 63;

const quote = (name: string): string => `\`${name.replaceAll('`', '``')}\``;

function toColumn({ name, columnType = 0, characterSet }: FieldPacket): SqlColumn {
  if (columnType === BIT) return { name, select: (column) => `${column} + 0` };
  if (columnType === TIMESTAMP) {
    // An instant, shown in the session's zone. A DATETIME has no zone, and is read in the merchant's.
    return {
      name,
      select: (column) => `CONCAT(NULLIF(${column}, 0), 'Z')`,
      bind: (parameter) => `CAST(REPLACE(${parameter}, 'Z', '') AS DATETIME(6))`,
    };
  }
  if (characterSet !== BINARY_CHARACTER_SET || ![STRING, VAR_STRING, BLOB].includes(columnType))
    return { name };
  return { name, select: (column) => `LOWER(HEX(${column}))`, bind: (parameter) => `UNHEX(${parameter})` };
}

export async function connect(config: EngineConfig<'mysql'>, context: EngineContext): Promise<Connection> {
  const { host, port = 3306, database, username, tls, certificate } = config;
  const password = requireSecret(context.secrets, 'password');
  // For a literal address the driver names no host to TLS, which then checks the certificate against `_host`.
  const socket = Object.assign(dial({ host: await addressOf(config, context), port, noDelay: true }), {
    _host: host,
  });
  context.onClose(() => socket.destroy());
  const client = await mysql.createConnection({
    stream: socket,
    host,
    port,
    database,
    user: username,
    password,
    ssl: tls ? { ca: certificate, rejectUnauthorized: true, verifyIdentity: true } : undefined,
    flags: ['-LOCAL_FILES'],
    connectTimeout: CONNECT_TIMEOUT_MS,
    supportBigNumbers: true,
    dateStrings: true,
    jsonStrings: true,
    disableEval: true,
  });
  // A lost connection also fails the query that needs it.
  client.on('error', () => undefined);
  // MySQL blocks a host that drops too many connections without closing them.
  context.onClose(() => client.end());
  await client.query('SET SESSION TRANSACTION READ ONLY');
  await client.query("SET time_zone = '+00:00'");

  const table = quote(config.table);
  const [, fields] = await client.execute(`SELECT * FROM ${table} LIMIT 0`);
  return sqlConnection(config, {
    table,
    columns: fields.map(toColumn),
    quote,
    parameter: () => '?',
    limit: (rows) => `LIMIT ${rows}`,
    async query(sql, values) {
      const [rows] = await client.execute<RowDataPacket[]>({ sql, timeout: QUERY_TIMEOUT_MS }, values);
      return rows;
    },
  });
}
