import type { CatalogReader } from '../catalog/reader';
import type { CheckoutContext } from '../checkout/context';
import type { Capability } from './capabilities';

/** Who calls, as far as an unsigned request can say. */
export interface Platform {
  profileUrl: string;
  capabilities: Capability[];
}

/** `beforeFetch` runs only if the profile is not cached, and may refuse. */
export type FindPlatform = (profileUrl: unknown, beforeFetch: () => Promise<void>) => Promise<Platform>;

export interface ShopContext extends CheckoutContext {
  catalogReader: CatalogReader;
  findPlatform: FindPlatform;
}

export interface UcpContext extends ShopContext {
  platform: Platform;
}
