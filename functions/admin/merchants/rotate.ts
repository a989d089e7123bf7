import type { WebhookSecret } from '../../merchants/secrets';
import { HOUR, isoTime } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { register, type Registered, requireRegistered } from './registration';
import {
  catalogSecrets,
  type GivenSecrets,
  isEmpty,
  newWebhookSecret,
  payuSecrets,
  readCatalogSecrets,
  readPayments,
  readStoreSecrets,
  stageAndTry,
  storeSecrets,
  type WantedSecret,
  withCredentials,
} from './secrets';

export interface RotateRequest {
  payu?: boolean;
  catalog?: boolean;
  store?: boolean;
  webhook?: boolean;
  /** How long the old webhook secret also signs. */
  overlapHours: number;
}

export interface RotatePlan {
  seen: Registered;
  request: RotateRequest;
  /** None is required: what is not given stays as it is. */
  wanted: WantedSecret[];
}

export interface RotateResult {
  merchantKey: string;
  /** The names of the replaced fields. */
  rotated: { payu: string[]; catalog: string[]; store?: string[] };
  /** To show once. */
  webhookSecret?: string;
  oldSecretRetiresAt?: string;
}

export async function planRotation(context: AdminContext, request: RotateRequest): Promise<RotatePlan> {
  const { merchantKey } = context.merchant;
  const seen = await requireRegistered(context.runtime, merchantKey);
  const ofCatalog = request.catalog ? catalogSecrets(seen.merchant.catalog.source) : [];
  if (request.catalog && ofCatalog.length === 0)
    throw new InputError(`The catalog source of ${merchantKey} uses no secret.`);
  const ofStore = request.store ? storeSecrets(seen.merchant) : [];
  if (request.store && ofStore.length === 0) throw new InputError(`${merchantKey} has no handoff.store.`);
  const wanted = [...(request.payu ? payuSecrets(false) : []), ...ofCatalog, ...ofStore];
  return { seen, request, wanted: wanted.map((secret) => ({ ...secret, required: false })) };
}

function secretsInOverlap(secrets: WebhookSecret[], overlapEnd: number, now: number): WebhookSecret[] {
  return secrets
    .map(({ secret, retiresAt = Infinity }) => ({ secret, retiresAt: Math.min(retiresAt, overlapEnd) }))
    .filter(({ retiresAt }) => retiresAt > now);
}

/** Replaces all that was asked for in one write, or nothing. */
export async function applyRotation(
  context: AdminContext,
  { seen, request }: RotatePlan,
  given: GivenSecrets,
): Promise<RotateResult> {
  const { runtime, clock } = context;
  const { merchantKey } = seen.merchant;
  for (const owner of ['payu', 'catalog', 'store'] as const) {
    if (request[owner] && isEmpty(given[owner]))
      throw new InputError(
        `No ${owner.toUpperCase()}_… secret was given, so nothing was changed. See --help.`,
      );
  }

  const payments = withCredentials(await readPayments(runtime, seen.merchant), seen.merchant, given.payu);
  const made = request.webhook ? newWebhookSecret() : undefined;
  const overlapEnd = clock.now() + request.overlapHours * HOUR;
  if (made)
    payments.webhookSecrets = [made, ...secretsInOverlap(payments.webhookSecrets, overlapEnd, clock.now())];
  const secrets = {
    payments: request.payu || made ? payments : undefined,
    catalog: request.catalog
      ? { ...(await readCatalogSecrets(runtime, seen.merchant)), ...given.catalog }
      : undefined,
    store: request.store
      ? { ...(await readStoreSecrets(runtime, seen.merchant)), ...given.store }
      : undefined,
  };
  const merchant = await stageAndTry({ ...context, merchant: seen.merchant }, secrets, given);
  const kinds = (['payu', 'catalog', 'store', 'webhook'] as const).filter((kind) => request[kind]);
  await audit(context, 'merchant.rotate', kinds.join(', '));
  await register(runtime, merchantKey, seen, { merchant });
  return {
    merchantKey,
    rotated: {
      payu: Object.keys(given.payu),
      catalog: Object.keys(given.catalog),
      store: request.store ? Object.keys(given.store ?? {}) : undefined,
    },
    webhookSecret: made?.secret,
    oldSecretRetiresAt: made && isoTime(overlapEnd),
  };
}
