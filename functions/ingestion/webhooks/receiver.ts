import type { CatalogSecrets } from '../../merchants/secrets';
import type { HttpRequest } from '../../platform/http';
import type { CatalogJob } from '../sync/jobs';

export interface Delivery {
  merchantKey: string;
  request: HttpRequest;
  receivedAt: number;
}

/** How one kind of sender signs its events, and what work they call for. */
export interface Receiver {
  /** An unsigned request that only tests the address. */
  isPing?(request: HttpRequest): boolean;
  isSigned(delivery: Delivery, secrets: CatalogSecrets): boolean;
  /** None for an event that is not about products. Throws an `InputError` for a body that it cannot read. */
  jobsFor(delivery: Delivery): CatalogJob[] | Promise<CatalogJob[]>;
}
