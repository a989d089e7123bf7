import { createBuyerCipher } from '../../../functions/buyers/cipher';
import type { BuyerStore } from '../../../functions/buyers/store';
import { orderServices } from '../../../functions/handlers/wiring';
import type { Merchant } from '../../../functions/merchants/merchant';
import type { OrderDeps } from '../../../functions/orders/deps';
import type { Order } from '../../../functions/orders/order';
import { readOrder, readOrderByPayment } from '../../../functions/orders/store';
import { InputError } from '../../../functions/platform/errors';
import { createLog } from '../../../functions/platform/log';
import type { Runtime } from '../../../functions/platform/runtime';
import { openTable } from '../../../functions/platform/table';
import { connect, requireMerchant } from '../connect';
import type { TargetOptions } from '../target';

export interface DeskOptions extends TargetOptions {
  merchant: string;
  json?: boolean;
}

/** An operator's access to one merchant's orders. */
export interface Desk extends OrderDeps, BuyerStore {
  merchant: Merchant;
}

function deskFor(runtime: Runtime, merchant: Merchant): Desk {
  return {
    ...orderServices(runtime),
    merchant,
    buyers: openTable(runtime, 'buyers'),
    cipher: createBuyerCipher(runtime),
    log: createLog(runtime),
    // No gateway is waiting, and each call to PayU still has its own limit.
    deadline: Infinity,
  };
}

export async function openDesk(options: DeskOptions): Promise<Desk> {
  const runtime = await connect(options);
  return deskFor(runtime, await requireMerchant(runtime, options.merchant));
}

export async function requireOrder({ orders, merchant: { merchantKey } }: Desk, id: string): Promise<Order> {
  const order =
    (await readOrder(orders, merchantKey, id.toUpperCase())) ??
    (await readOrderByPayment(orders, merchantKey, id));
  if (!order)
    throw new InputError(`${merchantKey} has no order ${JSON.stringify(id)}. See \`chatshop orders list\`.`);
  return order;
}
