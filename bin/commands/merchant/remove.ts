import { applyRemoval, planRemoval } from '../../../functions/admin/merchants/remove';
import { counted } from '../../../functions/platform/counted';
import { openDeployment } from '../context';
import { confirm, print } from '../terminal';
import type { MerchantOptions } from './options';
import { nameOnStage, printWait } from './text';

export async function runRemove(
  merchantKey: string,
  options: MerchantOptions & { deleteInvoices?: boolean },
): Promise<void> {
  const context = await openDeployment(options);
  const plan = await planRemoval(context, merchantKey, options);
  const name = nameOnStage(context, merchantKey);
  if (plan.kind === 'leftovers') await confirm(options, `Delete what an unfinished add left of ${name}?`);
  if (plan.kind === 'merchant') {
    const orders = counted(plan.orderCount, 'order');
    await confirm(
      options,
      `Delete ${name} for good, with its secrets, catalog, buyer details${plan.deleteInvoices ? ', tax invoices' : ''} and ${orders}?`,
    );
  }
  await applyRemoval(context, plan, printWait);
  print(options, { merchantKey, removed: true }, [
    `Removed ${merchantKey}. Ask the merchant to delete its webhook in PayU's dashboard and to revoke the credentials.`,
  ]);
}
