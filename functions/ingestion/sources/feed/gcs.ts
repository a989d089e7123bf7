import { importPKCS8, SignJWT } from 'jose';
import * as z from 'zod';
import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import { epochSeconds, HOUR } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import { bearer } from '../../../platform/http-client';
import { parseJson } from '../../../platform/json';
import type { SourceContext } from '../source';
import { type Channel, filePattern, matchingFiles } from './channel';
import { get, requireOk, replyText, wholeBodyOf } from './http';

const SERVER = 'Google Cloud Storage';
const SCOPE = 'https://www.googleapis.com/auth/devstorage.read_only';

const keySchema = z.object({ client_email: z.string(), private_key: z.string(), token_uri: z.url() });
const tokenSchema = z.object({ access_token: z.string() });
const listingSchema = z.object({
  items: z.array(z.object({ name: z.string(), generation: z.string(), timeCreated: z.string() })).default([]),
  nextPageToken: z.string().optional(),
});

async function signIn({ secrets, clock, fetch, signal }: SourceContext): Promise<string> {
  const account = keySchema.safeParse(parseJson(requireSecret(secrets, 'serviceAccountKey'))).data;
  const key = account && (await importPKCS8(account.private_key, 'RS256').catch(() => undefined));
  if (!key)
    throw new InputError('"serviceAccountKey" must hold the text of a service account\'s JSON key file.');
  const assertion = await new SignJWT({ scope: SCOPE })
    .setProtectedHeader({ alg: 'RS256', typ: 'JWT' })
    .setIssuer(account.client_email)
    .setAudience(account.token_uri)
    .setIssuedAt(epochSeconds(clock.now()))
    .setExpirationTime(epochSeconds(clock.now() + HOUR / 2))
    .sign(key);
  const body = new URLSearchParams({ grant_type: 'urn:ietf:params:oauth:grant-type:jwt-bearer', assertion });
  const reply = await fetch(account.token_uri, { method: 'POST', body, signal });
  return tokenSchema.parse(parseJson(await replyText(reply, "Google's service account sign-in")))
    .access_token;
}

export async function gcsChannel(config: ChannelConfig<'gcs'>, context: SourceContext): Promise<Channel> {
  const credentials = bearer(await signIn(context));
  const objects = `${new URL(config.endpoint).origin}/storage/v1/b/${config.bucket}/o`;
  const pattern = filePattern(config.path.replace(/^\//, ''));

  return {
    find: () =>
      matchingFiles(pattern, async (pageToken) => {
        const query = new URLSearchParams({
          prefix: pattern.prefix,
          delimiter: '/',
          ...(pageToken && { pageToken }),
        });
        const reply = await get(context, `${objects}?${query}`, { credentials });
        const { items, nextPageToken: next } = listingSchema.parse(parseJson(await replyText(reply, SERVER)));
        const files = items.map(({ name, generation, timeCreated }) => ({
          name: name.slice(pattern.folder.length),
          version: generation,
          // `updated` also moves when only the metadata changes.
          modifiedAt: Date.parse(timeCreated),
          async *content(): AsyncGenerator<Uint8Array> {
            const url = `${objects}/${encodeURIComponent(name)}?${new URLSearchParams({ alt: 'media', generation })}`;
            yield* wholeBodyOf(await requireOk(await get(context, url, { credentials }), SERVER));
          },
        }));
        return { files, next };
      }),
  };
}
