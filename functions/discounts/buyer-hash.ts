import { createHmac, randomBytes } from 'node:crypto';
import type { BuyerCipher } from '../buyers/cipher';
import type { Sealed } from '../platform/cipher';
import type { BuyerDetails } from '../buyers/details';
import type { Discount } from './store';

// A phone number's hash is easily reversed by whoever has the key, so the key is encrypted as buyer details are.

const ownerOf = (merchantKey: string, code: string): { merchantKey: string; buyerRef: string } => ({
  merchantKey,
  buyerRef: `discount ${code}`,
});

export function newBuyerKey(cipher: BuyerCipher, merchantKey: string, code: string): Promise<Sealed> {
  return cipher.seal(ownerOf(merchantKey, code), randomBytes(32).toString('hex'));
}

/** Undefined unless the code is for one use per buyer. */
export async function openBuyerKey(
  cipher: BuyerCipher,
  merchantKey: string,
  discount: Discount | undefined,
): Promise<string | undefined> {
  if (!discount?.terms.oncePerBuyer || !discount.buyerKey) return undefined;
  return cipher.open<string>(ownerOf(merchantKey, discount.terms.code), discount.buyerKey);
}

/** Two buyers are the same if either hash is. A `+tag` or a country code makes no new buyer. */
export function buyerHashes(key: string, { email, phone }: BuyerDetails): string[] {
  const names = [email.toLowerCase().replace(/\+.*@/, '@'), phone.replace(/\D/g, '').slice(-10)];
  return names.map((name) => createHmac('sha256', key).update(name).digest('hex').slice(0, 32));
}
