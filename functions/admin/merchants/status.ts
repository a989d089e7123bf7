import type { Merchant } from '../../merchants/merchant';
import type { AdminContext } from '../context';
import { register, requireRegistered } from './registration';

/** Suspends or resumes the merchant. Returns false if it already had that status. */
export async function setStatus(
  { runtime, merchant: { merchantKey } }: AdminContext,
  status: Merchant['status'],
): Promise<boolean> {
  const seen = await requireRegistered(runtime, merchantKey);
  if (seen.merchant.status === status) return false;
  await register(runtime, merchantKey, seen, { merchant: { ...seen.merchant, status } });
  return true;
}
