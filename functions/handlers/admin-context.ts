import type { Actor, DeploymentContext } from '../admin/context';
import { createBuyerCipher } from '../buyers/cipher';
import { openInvoiceStore } from '../invoices/store';
import { createLog } from '../platform/log';
import type { Runtime } from '../platform/runtime';
import { openTable } from '../platform/table';
import { orderServices } from './wiring';

export function createDeploymentContext(runtime: Runtime, actor: Actor): DeploymentContext {
  return {
    ...orderServices(runtime),
    ...openInvoiceStore(runtime),
    runtime,
    actor,
    adminTable: openTable(runtime, 'admin'),
    buyers: openTable(runtime, 'buyers'),
    cipher: createBuyerCipher(runtime),
    log: createLog(runtime),
    // No gateway is waiting, and each call to PayU still has its own limit.
    deadline: Infinity,
  };
}
