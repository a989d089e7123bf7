import { once } from 'node:events';
import { connect as dial, type Socket } from 'node:net';
import mssql from 'mssql';
import type { EngineConfig } from '../../../merchants/config/database-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { InputError } from '../../../platform/errors';
import type { PlainRecord } from '../../../platform/json';
import { quoted } from '../../mapping/draft';
import {
  addressOf,
  CONNECT_TIMEOUT_MS,
  type Connection,
  type EngineContext,
  QUERY_TIMEOUT_MS,
} from './connection';
import { INTEGER, type SqlColumn, sqlConnection, UUID } from './sql';

const COLUMNS =
  'SELECT COLUMN_NAME AS name, DATA_TYPE AS type FROM INFORMATION_SCHEMA.COLUMNS ' +
  'WHERE TABLE_SCHEMA = @p1 AND TABLE_NAME = @p2 ORDER BY ORDINAL_POSITION';

const quote = (name: string): string => `[${name.replaceAll(']', ']]')}]`;

/** The numbers are CONVERT's styles. The driver itself would read decimals as floats and times as UTC. */
function toColumn(name: string, type: string): SqlColumn {
  const asText = (style: number) => (column: string) => `CONVERT(varchar(130), ${column}, ${style})`;
  if (/^(decimal|numeric)$/.test(type)) return { name, select: asText(0), holds: /^-?\d+(\.\d+)?$/ };
  if (type.endsWith('money')) return { name, select: asText(2) };
  if (type.includes('date'))
    return { name, select: asText(126), bind: (text) => `CONVERT(${type}, ${text}, 126)` };
  // "timestamp" is the old name of rowversion.
  if (/binary|timestamp/.test(type)) {
    const select = (column: string): string => `LOWER(${asText(2)(column)})`;
    return { name, select, bind: (text) => `CONVERT(varbinary(64), ${text}, 2)` };
  }
  if (/^(tiny|small|big)?int$/.test(type))
    return { name, holds: INTEGER, bind: (text) => `CONVERT(bigint, ${text})` };
  // The server pads fixed-width text, and ignores trailing spaces when it compares.
  const select = type.endsWith('char') ? (column: string): string => `RTRIM(${column})` : undefined;
  // Compared with Unicode text, such a column would lose its index, and might sort another way.
  if (/^(var)?char$/.test(type)) return { name, select, bind: (text) => `CONVERT(varchar(8000), ${text})` };
  return { name, select, holds: type === 'uniqueidentifier' ? UUID : undefined };
}

export async function connect(
  config: EngineConfig<'sqlserver'>,
  context: EngineContext,
): Promise<Connection> {
  const { host, port = 1433, database, username, tls, certificate } = config;
  await addressOf(config, context);

  /** Also called when the server redirects, as Azure SQL does, so the new host is checked as well. */
  async function connector(target = { host, port }): Promise<Socket> {
    const socket = dial({ host: await addressOf({ host: target.host, tls }, context), port: target.port });
    context.onClose(() => socket.destroy());
    await once(socket, 'connect');
    return socket;
  }

  const pool = new mssql.ConnectionPool({
    server: host,
    port,
    database,
    user: username,
    password: requireSecret(context.secrets, 'password'),
    connectionTimeout: CONNECT_TIMEOUT_MS,
    requestTimeout: QUERY_TIMEOUT_MS,
    pool: { max: 1 },
    options: {
      connector,
      encrypt: tls,
      trustServerCertificate: false,
      cryptoCredentialsDetails: { ca: certificate },
      readOnlyIntent: true,
      appName: 'chatshop',
    },
  });
  // A lost connection also fails the query that needs it.
  pool.on('error', () => undefined);
  context.onClose(() => pool.close());
  await pool.connect();

  async function query(text: string, values: string[]): Promise<PlainRecord[]> {
    const request = pool.request();
    values.forEach((value, index) => request.input(`p${index + 1}`, mssql.NVarChar(4000), value));
    return (await request.query<PlainRecord>(text)).recordset;
  }

  const columns = await query(COLUMNS, [config.schema, config.table]);
  if (columns.length === 0) {
    throw new InputError(`The table ${quoted(config.table)} does not exist, or the user may not read it.`);
  }
  return sqlConnection(config, {
    table: `${quote(config.schema)}.${quote(config.table)}`,
    columns: columns.map(({ name, type }) => toColumn(String(name), String(type))),
    quote,
    parameter: (position) => `@p${position}`,
    limit: (rows) => `OFFSET 0 ROWS FETCH NEXT ${rows} ROWS ONLY`,
    query,
  });
}
