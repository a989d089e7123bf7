import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import { findApiKey } from '../admin/api-keys';
import type { AdminContext, DeploymentContext } from '../admin/context';
import type { Merchants } from '../merchants/store';
import { InputError } from '../platform/errors';
import { sha256 } from '../platform/hash';
import { DISCOUNT_OPERATIONS } from './discounts';
import { errorResponse, expectedCode } from './errors';
import { runOnce } from './idempotency';
import { openApiDocument } from './openapi';
import { API_PATH, idempotencyKeySchema, type Operation } from './operation';
import { ORDER_OPERATIONS } from './orders';

const OPERATIONS = [...ORDER_OPERATIONS, ...DISCOUNT_OPERATIONS];
const MAX_BODY_KB = 64;

interface ApiEnv {
  Bindings: { deployment: DeploymentContext; merchants: Merchants };
}

/** The merchant comes from the key alone, and a shop's own host takes no other's key. */
async function authenticate({ req, env }: Context<ApiEnv>): Promise<AdminContext | undefined> {
  const { deployment, merchants } = env;
  const [, token = ''] = /^Bearer +(\S+)$/i.exec(req.header('authorization') ?? '') ?? [];
  const key = await findApiKey(deployment.adminTable, token);
  const merchant = key && (await merchants.forRequest(req.header('host'), key.merchantKey));
  if (!merchant) return undefined;
  const log = deployment.log.with({ merchantKey: merchant.merchantKey });
  return { ...deployment, merchant, log, actor: { kind: 'api', name: key.name } };
}

/** An empty body is refused, since taking it for `{}` would refund a whole order. */
const readBody = ({ req }: Context<ApiEnv>): Promise<unknown> =>
  req.json().catch(() => Promise.reject(new InputError('The body must be JSON, such as {}.')));

async function serve(c: Context<ApiEnv>, operation: Operation): Promise<Response> {
  const context = await authenticate(c);
  if (!context) return errorResponse('UNAUTHORIZED', 'Send a live key as "Authorization: Bearer <key>".');

  const isWrite = operation.method === 'post';
  const { data: input, error } = operation.input.safeParse(isWrite ? await readBody(c) : c.req.query());
  if (error) throw new InputError(z.prettifyError(error));
  const id = c.req.param('id') ?? '';
  if (!isWrite) return Response.json(await operation.run(context, { input, id, requestId: '' }));

  const { data: key } = idempotencyKeySchema.safeParse(c.req.header('idempotency-key'));
  if (!key) throw new InputError('Send an Idempotency-Key header of 1 to 255 ASCII characters.');
  return Response.json(await runOnce(context, operation, { input, id, requestId: sha256(key).slice(0, 24) }));
}

export function createApi(): Hono<ApiEnv> {
  const app = new Hono<ApiEnv>({ strict: false });
  app.use(async (c, next) => {
    await next();
    c.header('cache-control', 'no-store');
  });
  const onError = (): Response => errorResponse('TOO_LARGE', `A body can have at most ${MAX_BODY_KB} KB.`);
  app.use(bodyLimit({ maxSize: MAX_BODY_KB * 1024, onError }));
  app.get(`${API_PATH}/openapi.json`, (c) => c.json(openApiDocument(OPERATIONS)));
  for (const operation of OPERATIONS) {
    const path = API_PATH + operation.path.replace(/\{\w+\}/, ':id{[^/]{1,64}}');
    app.on(operation.method, path, (c) => serve(c, operation));
  }
  app.notFound(() => errorResponse('NOT_FOUND', `There is no such route. See ${API_PATH}/openapi.json.`));
  app.onError((error, c) => {
    const code = expectedCode(error);
    if (code) return errorResponse(code, error.message);
    const reference = crypto.randomUUID().slice(0, 8);
    c.env.deployment.log.error('Request failed', error, { route: c.req.routePath, reference });
    return errorResponse('INTERNAL_ERROR', `Something went wrong; send it again (reference ${reference}).`);
  });
  return app;
}
