import { confirmPrices } from '../../../functions/admin/confirm-prices';
import { counted } from '../../../functions/platform/counted';
import { InputError } from '../../../functions/platform/errors';
import { type AdminOptions, openAdmin } from '../context';
import { asJson } from '../terminal';
import { priceJumpTable } from './held-text';

export interface ConfirmOptions extends AdminOptions {
  all?: boolean;
}

export async function runConfirm(ids: string[], options: ConfirmOptions): Promise<void> {
  if (ids.length > 0 === Boolean(options.all)) throw new InputError('Give either product ids or --all.');
  const result = await confirmPrices(
    await openAdmin(options),
    options.all ? 'all' : ids.map((id) => ({ id })),
  );
  const { confirmed, stillHeld } = result;
  const summary = `${counted(confirmed.length, 'product')} back on sale, ${stillHeld} still held.`;
  console.log(options.json ? asJson(result) : [...priceJumpTable(confirmed), summary].join('\n'));
}
