import type { Merchant } from '../merchants/merchant';
import type { CatalogSecrets } from '../merchants/secrets';
import type { Clock } from '../platform/clock';
import type { GuardedFetch } from '../platform/guarded-fetch';

/** What a call to a merchant's store needs. */
export interface StoreContext {
  merchant: Merchant;
  secrets: CatalogSecrets;
  clock: Clock;
  fetch: GuardedFetch;
  /** Aborts when the invocation is nearly out of time. */
  signal: AbortSignal;
}
