import { type Cipher, createCipher } from '../platform/cipher';
import type { Runtime } from '../platform/runtime';
import type { BuyerDetails } from './details';

export type BuyerCipher = Cipher<{ merchantKey: string; buyerRef: string }, BuyerDetails>;

export function createBuyerCipher(runtime: Runtime): BuyerCipher {
  return createCipher(runtime, ({ merchantKey, buyerRef }) => ({ merchantKey, buyerRef }));
}
