import * as z from 'zod';
import type { PlatformConfig } from '../merchants/config/api-source';
import { requireSecret } from '../merchants/config/secret-fields';
import { SECOND } from '../platform/clock';
import { InputError } from '../platform/errors';
import { grantToken, tokenAuth } from './auth';
import { type ApiContext, type Auth, createClient, type Reply } from './client';

export const API_VERSION = '2026-10';

const errorSchema = z.object({ extensions: z.object({ code: z.string().regex(/^\w{1,60}$/) }) });

const replySchema = z
  .object({
    data: z.unknown().optional(),
    errors: z.union([z.array(z.unknown()), z.unknown().transform((error) => [error])]).nullish(),
    extensions: z.unknown().optional(),
  })
  .catch({});

const costSchema = z.object({
  cost: z.object({
    requestedQueryCost: z.number(),
    throttleStatus: z.object({ currentlyAvailable: z.number(), restoreRate: z.number() }),
  }),
});

const errorCodes = (json: unknown): string[] =>
  (replySchema.parse(json).errors ?? []).map(
    (error) => errorSchema.safeParse(error).data?.extensions.code ?? '',
  );

/** Shopify reports throttling, and its own faults, under HTTP 200. */
function throttleMs({ json }: Reply): number | undefined {
  const codes = errorCodes(json);
  if (!codes.includes('THROTTLED')) return codes.includes('INTERNAL_SERVER_ERROR') ? SECOND : undefined;
  const cost = costSchema.safeParse(replySchema.parse(json).extensions).data?.cost;
  if (!cost) return SECOND;
  const lacking = cost.requestedQueryCost - cost.throttleStatus.currentlyAvailable;
  return Math.ceil((lacking / cost.throttleStatus.restoreRate) * SECOND) || SECOND;
}

function authFor({ auth, url }: PlatformConfig<'shopify'>, context: ApiContext): Auth {
  const headers = (token: string): Record<string, string> => ({ 'x-shopify-access-token': token });
  if (auth === 'accessToken') return { sign: () => headers(requireSecret(context.secrets, 'accessToken')) };
  const tokenUrl = new URL('/admin/oauth/access_token', url).href;
  return tokenAuth(context, () => grantToken(context, { tokenUrl, credentialsIn: 'body' }), headers);
}

export type ShopifyClient = (query: string, variables?: object, call?: { once: true }) => Promise<unknown>;

/** Refuses a partial answer, since a field that failed would read as empty. `hints` has advice by error code. */
export function shopifyClient(
  config: PlatformConfig<'shopify'>,
  context: ApiContext,
  hints: Partial<Record<string, string>>,
): ShopifyClient {
  const url = new URL(config.url).origin;
  const client = createClient(context, { url, auth: authFor(config, context), throttleMs });
  return async (query, variables, call) => {
    const body = { query, variables };
    const { json } = await client(`/admin/api/${API_VERSION}/graphql.json`, { ...call, body });
    const [code] = errorCodes(json);
    if (code === undefined) return replySchema.parse(json).data;
    throw new InputError(`Shopify refused a query${code && ` with "${code}"`}.${hints[code] ?? ''}`);
  };
}
