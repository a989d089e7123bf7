import type { BuyerStore } from '../buyers/store';
import type { RecheckPriceAndStock } from '../catalog/recheck-price-and-stock';
import type { CounterDeps } from '../insight/counters';
import type { Merchant } from '../merchants/merchant';
import type { CallerQuotaDeps } from '../merchants/quota';
import type { OrderDeps } from '../orders/deps';
import type { Table } from '../platform/table';

/** One call from one buyer to one merchant's shop, with everything that it may use. */
export interface CheckoutContext extends OrderDeps, BuyerStore, CallerQuotaDeps, CounterDeps {
  merchant: Merchant;
  products: Table;
  recheckPriceAndStock: RecheckPriceAndStock;
  publicUrl: string;
  /** Whose quota the call spends: a subject, or `sourceIp` where there is none. */
  caller: string;
  /** Of the conversation, where the host names one. */
  sessionHash: string | undefined;
}
