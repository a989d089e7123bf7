import type { Quotas } from '../merchants/merchant';
import { createMerchants, type Merchants } from '../merchants/store';
import type { OrderJob, OrderDeps } from '../orders/deps';
import type { PayuEndpoints } from '../payu/endpoints';
import { createPayuGateway } from '../payu/gateway';
import { onFirstUse } from '../platform/first-use';
import { jsonSetting, type Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import type { Invocation } from './lambda';

export interface OrderServices extends Omit<OrderDeps, keyof Invocation> {
  merchants: Merchants;
  quotas: Quotas;
}

/** What every function that asks PayU about an order needs. Built once, so its caches outlive a request. */
export function orderServices(runtime: Runtime): OrderServices {
  const { clock, fetch } = runtime;
  const jobs = onFirstUse(async () =>
    (await import('../platform/queue')).openQueue<OrderJob>(runtime, 'orders'),
  );
  const secrets = onFirstUse(async () => {
    const { cachedSecrets, openSecretStore } = await import('../merchants/secrets');
    return cachedSecrets(openSecretStore(runtime), 'payments', clock);
  });
  const merchants = createMerchants(runtime);
  const orders = openTable(runtime, 'orders');
  return {
    clock,
    merchants,
    orders,
    jobs: { send: async (...args) => (await jobs()).send(...args) },
    quotas: jsonSetting<Quotas>(runtime, 'QUOTAS'),
    payu: createPayuGateway({
      clock,
      fetch,
      endpoints: jsonSetting<PayuEndpoints>(runtime, 'PAYU_ENDPOINTS'),
      async secrets(merchantKey) {
        const merchant = await merchants.byKey(merchantKey);
        return merchant && (await secrets())(merchant);
      },
      async onRefusal(session) {
        const merchant = await merchants.byKey(session.merchantKey);
        if (merchant) await (await import('../payu/refusals')).noteRefusal(orders, merchant, session);
      },
    }),
  };
}
