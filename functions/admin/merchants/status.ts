import type { Merchant } from '../../merchants/merchant';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { register, requireRegistered } from './registration';

/** Suspends or resumes the merchant. Returns false if it already had that status. */
export async function setStatus(context: AdminContext, status: Merchant['status']): Promise<boolean> {
  const { runtime } = context;
  const { merchantKey } = context.merchant;
  const seen = await requireRegistered(runtime, merchantKey);
  if (seen.merchant.status === status) return false;
  await audit(context, status === 'active' ? 'merchant.resume' : 'merchant.suspend');
  await register(runtime, merchantKey, seen, { merchant: { ...seen.merchant, status } });
  return true;
}
