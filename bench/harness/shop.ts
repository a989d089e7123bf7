import type { Merchant } from '../../functions/merchants/merchant';
import { installDiscounts, installMerchant } from '../../local/install-merchant';
import type { Stack } from '../../local/stack';

export const CODE = { code: 'TENOFF', amount: 1000 };
/** A deployed stage's. The local stack lifts them, which would spare each link a write. */
export const HOLD_LIMITS = { callerHolds: 5, addressHolds: 50, addressCodePercent: 50 };

/** A shop that issues tax invoices, sends mail and has a code with `maxUses`. */
export async function installShop(stack: Stack, merchantKey: string, maxUses = 1000): Promise<Merchant> {
  const merchant = await installMerchant(stack, {
    merchantKey,
    tax: { pricesIncludeTax: true, defaultRatePercent: 5 },
    gst: { gstin: '29AAAAA0000A1ZY', legalName: merchantKey, address: 'Bengaluru', defaultHsn: '2106' },
    notifications: { buyerEmails: true },
    quotas: HOLD_LIMITS,
  });
  await installDiscounts(stack.runtime, merchant, [{ ...CODE, maxUses }]);
  return merchant;
}
