import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { basic, bearer } from '../../../platform/http-client';
import { parseJson } from '../../../platform/json';
import type { SourceContext } from '../source';
import type { Channel } from './channel';
import { get, requireOk, wholeBodyOf } from './http';

const MAX_VALIDATOR_LENGTH = 500;

/** The length that the body must have. A compressed one is checked as it is unpacked instead. */
function sizeOf({ headers }: Response): number | undefined {
  const length = headers.get('content-length');
  return length === null || headers.has('content-encoding') ? undefined : Number(length);
}

function credentialsFor(config: ChannelConfig<'https'>, { secrets }: SourceContext): Record<string, string> {
  const secret = (field: string): string => requireSecret(secrets, field);
  switch (config.auth) {
    case 'none':
      return {};
    case 'basic':
      return basic(secret('username'), secret('password'));
    case 'bearer':
      return bearer(secret('token'));
    case 'header':
      return { [config.authHeader]: secret('token') };
  }
}

/** A version is the header that asks for any other version. */
function versionOf({ headers }: Response): string | undefined {
  const etag = headers.get('etag');
  const value = etag ?? headers.get('last-modified');
  if (!value || value.length > MAX_VALIDATOR_LENGTH) return undefined;
  return JSON.stringify({ [etag ? 'if-none-match' : 'if-modified-since']: value });
}

export function httpsChannel(config: ChannelConfig<'https'>, context: SourceContext): Channel {
  const { host } = new URL(config.url);
  const done = new AbortController();
  const signal = AbortSignal.any([context.signal, done.signal]);
  return {
    close: () => done.abort(),
    async find(knownVersion) {
      const headers = parseJson(knownVersion ?? '') as Record<string, string> | undefined;
      const credentials = credentialsFor(config, context);
      const reply = await get({ ...context, signal }, config.url, { headers, credentials });
      const file = { name: host, content: () => wholeBodyOf(reply) };
      if (knownVersion && reply.status === 304) return [{ ...file, version: knownVersion }];
      await requireOk(reply, host);
      const version = versionOf(reply);
      // A server that sends the file again under its old version cannot be trusted with versions.
      return [{ ...file, version: version === knownVersion ? undefined : version, size: sizeOf(reply) }];
    },
  };
}
