import * as z from 'zod';
import { feedSettingsSchema } from './feed-settings';
import { certificate, host, oneLine, port, region, roleArn, url } from './shared-fields';

const feed = {
  kind: z.literal('feed'),
  mode: z
    .enum(['snapshot', 'delta'])
    .default('snapshot')
    .describe('A snapshot lists every product. A delta lists only those that changed.'),
  ...feedSettingsSchema.shape,
};

const path = oneLine(1000)
  .regex(/^([^*?]*\/)?[^/]+$/, 'End with a file name, and use * or ? only in that name')
  .describe('A file, or a pattern such as exports/products-*.csv.');

const server = {
  host,
  port,
  username: oneLine(200),
  path,
};

const bucket = z.string().regex(/^[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]$/, "Use the bucket's name alone");

export const feedSourceSchema = z.discriminatedUnion('channel', [
  z.strictObject({ ...feed, channel: z.literal('push') }),
  z.strictObject({
    ...feed,
    channel: z.literal('https'),
    url,
    auth: z.enum(['none', 'basic', 'bearer', 'header']).default('none'),
    authHeader: z
      .string()
      .regex(/^[\w-]{1,80}$/)
      .default('X-Api-Key')
      .describe('The header that carries the token when auth is "header".'),
  }),
  z.strictObject({
    ...feed,
    channel: z.literal('s3'),
    bucket,
    region,
    path,
    roleArn,
  }),
  z.strictObject({
    ...feed,
    channel: z.literal('gcs'),
    bucket,
    path,
    endpoint: url.default('https://storage.googleapis.com').describe('For a regional endpoint.'),
  }),
  z.strictObject({
    ...feed,
    channel: z.literal('azure'),
    containerUrl: url.regex(/^[^?#]*$/, 'Keep the SAS token in the catalog secret'),
    path,
  }),
  z.strictObject({
    ...feed,
    channel: z.literal('sftp'),
    ...server,
    hostKey: z
      .string()
      .regex(/^SHA256:[A-Za-z0-9+/]{43}$/, 'Use the fingerprint that ssh-keygen -l prints, from SHA256: on')
      .describe('From `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` on the server.'),
    auth: z.enum(['password', 'privateKey']).default('password'),
  }),
  z.strictObject({ ...feed, channel: z.literal('ftp'), ...server }),
  z.strictObject({
    ...feed,
    channel: z.literal('ftps'),
    ...server,
    tls: z
      .enum(['explicit', 'implicit'])
      .default('explicit')
      .describe('Explicit is on port 21, and implicit on 990.'),
    certificate,
  }),
]);

export type FeedConfig = z.output<typeof feedSourceSchema>;
export type ChannelConfig<Name extends FeedConfig['channel']> = Extract<FeedConfig, { channel: Name }>;

const HTTPS_SECRET_FIELDS = {
  none: [],
  basic: ['username', 'password'],
  bearer: ['token'],
  header: ['token'],
};

export function feedSecretFields(config: FeedConfig): string[] {
  switch (config.channel) {
    case 'push':
      return [];
    case 'https':
      return HTTPS_SECRET_FIELDS[config.auth];
    case 's3':
      return config.roleArn ? [] : ['accessKeyId', 'secretAccessKey'];
    case 'gcs':
      return ['serviceAccountKey'];
    case 'azure':
      return ['sasToken'];
    case 'sftp':
      return [config.auth];
    case 'ftp':
    case 'ftps':
      return ['password'];
  }
}
