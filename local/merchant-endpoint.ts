import { Webhook } from 'standardwebhooks';
import { openSecretStore, readSecret } from '../functions/merchants/secrets';
import { readMerchant } from '../functions/merchants/store';
import { MINUTE, SECOND } from '../functions/platform/clock';
import type { Runtime } from '../functions/platform/runtime';
import { openTable } from '../functions/platform/table';
import { hang } from './http';
import { openSaved } from './saved';

export const WEBHOOK_PATH = '/local/webhook';
const TOLERANCE_MS = 5 * MINUTE;

export interface Delivery {
  merchantKey: string;
  /** The three `webhook-*` headers. */
  headers: Record<string, string>;
  body: string;
}

/** `ok`, an HTTP status to refuse with, or `hang` to never answer. */
export type EndpointBehaviour = 'ok' | 'hang' | number;

/** Stands in for every merchant's order webhook. */
export interface MerchantEndpoint {
  receive(request: Request, merchantKey: string): Promise<Response>;
  /** Those that were verified and accepted, repeats included, oldest first. */
  deliveries(merchantKey: string): Delivery[];
  events(merchantKey: string): unknown[];
  behave(merchantKey: string, behaviour: EndpointBehaviour): void;
}

export function createMerchantEndpoint(runtime: Runtime, dataDir?: string): MerchantEndpoint {
  const secretStore = openSecretStore(runtime);
  const merchants = openTable(runtime, 'merchants');
  const saved = openSaved<Delivery[]>(dataDir, 'events', []);
  const behaviours = new Map<string, EndpointBehaviour>();

  // The library's `verify` uses the real time, so compare signatures here and check the timestamp by the stack's clock.
  async function isAuthentic({ merchantKey, headers, body }: Delivery): Promise<boolean> {
    const now = runtime.clock.now();
    const sentAt = new Date(Number(headers['webhook-timestamp']) * SECOND);
    if (!(Math.abs(now - sentAt.getTime()) <= TOLERANCE_MS)) return false;
    const signatures = headers['webhook-signature']?.split(' ') ?? [];
    const merchant = await readMerchant(merchants, merchantKey);
    const { webhookSecrets = [] } = (merchant && (await readSecret(secretStore, 'payments', merchant))) ?? {};
    return webhookSecrets
      .filter(({ retiresAt = Infinity }) => retiresAt > now)
      .some(({ secret }) =>
        signatures.includes(new Webhook(secret).sign(headers['webhook-id'] ?? '', sentAt, body)),
      );
  }

  const deliveries = (merchantKey: string): Delivery[] =>
    saved.value.filter((delivery) => delivery.merchantKey === merchantKey);

  return {
    async receive(request, merchantKey) {
      const behaviour = behaviours.get(merchantKey) ?? 'ok';
      if (behaviour === 'hang') return hang(request);
      if (behaviour !== 'ok') return new Response(null, { status: behaviour });
      const headers = Object.fromEntries(
        [...request.headers].filter(([name]) => name.startsWith('webhook-')),
      );
      const delivery = { merchantKey, headers, body: await request.text() };
      if (!(await isAuthentic(delivery))) return Response.json({ message: 'Bad signature' }, { status: 401 });
      saved.value.push(delivery);
      saved.save();
      return Response.json({ received: true });
    },
    deliveries,
    events: (merchantKey) => deliveries(merchantKey).map(({ body }) => JSON.parse(body) as unknown),
    behave: (merchantKey, behaviour) => void behaviours.set(merchantKey, behaviour),
  };
}
