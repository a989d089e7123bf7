import { ADMIN_KINDS } from '../../functions/admin/merchants/delete-data';
import type { Runtime } from '../../functions/platform/runtime';
import type { AwsCall } from '../../local/aws/server';

/** Removal finds these through an index of their own, through an order, or by a fixed key. */
const FOUND_OTHERWISE = /^(order#|payment#|discount#|payu-refusal$)/;

/** Throws if a function stored an item that `merchant remove`, which scans nothing, would not find. */
export function assertRemovable(calls: AwsCall[], env: Runtime['env']) {
  const lost = calls.flatMap(({ caller, action, parameters }) => {
    if (!/^(Put|Update)Item$/.test(action) || caller === 'operator') return [];
    const { TableName, Item, Key, UpdateExpression = '' } = parameters;
    const kind = (Item ?? Key).pk?.S?.replace(/^[^#]*#/, '');
    if (TableName === env.ADMIN_TABLE)
      return ADMIN_KINDS.includes(kind) ? [] : `${kind} is not in ADMIN_KINDS`;
    if (![env.ORDERS_TABLE, env.BUYERS_TABLE].includes(TableName) || FOUND_OTHERWISE.test(kind)) return [];
    const isListed = Item?.dueShard || UpdateExpression.includes('dueShard');
    return isListed ? [] : `${kind.split('#')[0]} is stored without listedUnderMerchant`;
  });
  if (lost.length > 0)
    throw new Error(`Removing the merchant would leave items behind:\n${[...new Set(lost)].join('\n')}`);
}
