import { setStatus } from '../../../functions/admin/merchants/status';
import type { Merchant } from '../../../functions/merchants/merchant';
import { openAdmin } from '../context';
import { print } from '../terminal';
import type { MerchantOptions } from './options';
import { TAKES_EFFECT } from './text';

const OUTCOMES = {
  active: `is active, and sells again ${TAKES_EFFECT}.`,
  inactive: `is suspended, and stops selling ${TAKES_EFFECT}. Its open orders still settle and are sent.`,
};

export async function runSetStatus(
  merchantKey: string,
  status: Merchant['status'],
  options: MerchantOptions,
): Promise<void> {
  const changed = await setStatus(await openAdmin({ ...options, merchant: merchantKey }), status);
  const already = `was already ${status === 'active' ? 'active' : 'suspended'}.`;
  print(options, { merchantKey, status, changed }, [
    `${merchantKey} ${changed ? OUTCOMES[status] : already}`,
  ]);
}
