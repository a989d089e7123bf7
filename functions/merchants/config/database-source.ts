import * as z from 'zod';
import { changesSchema } from './change-events';
import { fieldMappingSchema, mappingSettingsSchema } from './mapping';
import { certificate, host, oneLine, port, region, roleArn } from './shared-fields';

const name = oneLine(128);

const mapped = {
  kind: z.literal('database'),
  ...mappingSettingsSchema.shape,
  mapping: fieldMappingSchema.omit({ records: true }).optional(),
};

const reading = {
  ...mapped,
  where: z
    .record(name, z.union([z.string().max(500), z.number(), z.boolean()]))
    .default({})
    .describe('Reads only the rows whose columns have these values.'),
  pageSize: z.int().min(1).max(10_000).default(1000).describe('Rows a query, which may take 60 seconds.'),
  queriesPerSecond: z
    .int()
    .min(1)
    .max(100)
    .default(10)
    .describe('For each sync, re-read or price recheck. Connecting counts as one.'),
};

const server = {
  ...reading,
  host,
  port,
  database: name,
  username: name,
  tls: z
    .boolean()
    .default(true)
    .describe(
      'Checks the certificate and its host name. May be false only for one of the allowedPrivateHosts.',
    ),
  certificate,
  updatedAtColumn: name
    .optional()
    .describe(
      'A time, counter or rowversion that every write raises, best indexed. A sync then reads only changed rows.',
    ),
  changes: changesSchema.optional().describe('Change events, which prompt a re-read of their products.'),
};

const sql = {
  ...server,
  table: name.describe('A table or a view.'),
  keyColumn: name.default('id').describe('Unique, never null, and best indexed. Rows are paged by it.'),
};

export const databaseSourceSchema = z.discriminatedUnion('engine', [
  z.strictObject({ ...sql, engine: z.literal('postgresql'), schema: name.default('public') }),
  z.strictObject({ ...sql, engine: z.literal('mysql') }),
  z.strictObject({ ...sql, engine: z.literal('sqlserver'), schema: name.default('dbo') }),
  z.strictObject({
    ...server,
    engine: z.literal('mongodb'),
    collection: name,
    authSource: name.default('admin').describe('The database that holds the user.'),
  }),
  z.strictObject({ ...reading, engine: z.literal('dynamodb'), table: oneLine(255), region, roleArn }),
  z.strictObject({
    ...mapped,
    engine: z.literal('stream').describe('No access to the database: the events alone make the catalog.'),
    changes: changesSchema,
  }),
]);

export type DatabaseConfig = z.output<typeof databaseSourceSchema>;
export type EngineConfig<Name extends DatabaseConfig['engine']> = Extract<DatabaseConfig, { engine: Name }>;
export type SqlConfig = EngineConfig<'postgresql' | 'mysql' | 'sqlserver'>;
export type ServerConfig = SqlConfig | EngineConfig<'mongodb'>;
export type ConnectedConfig = ServerConfig | EngineConfig<'dynamodb'>;

export function databaseSecretFields(config: DatabaseConfig): string[] {
  if (config.engine === 'dynamodb') return config.roleArn ? [] : ['accessKeyId', 'secretAccessKey'];
  return [
    ...(config.engine === 'stream' ? [] : ['password']),
    ...(config.changes?.webhook ? ['webhookSecret'] : []),
  ];
}
