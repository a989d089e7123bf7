import type { BuyerStore } from '../buyers/store';
import type { InvoiceStore } from '../invoices/store';
import type { Merchant } from '../merchants/merchant';
import type { OrderDeps } from '../orders/deps';
import type { Runtime } from '../platform/runtime';
import type { Table } from '../platform/table';

/** Who is acting. */
export interface Actor {
  kind: 'cli' | 'console' | 'api';
  /** The operator's user name, the console user's email or the API key's name. */
  name: string;
}

/** For work on the whole deployment, such as adding a merchant. */
export interface DeploymentContext extends OrderDeps, BuyerStore, InvoiceStore {
  runtime: Runtime;
  actor: Actor;
  adminTable: Table;
}

/** For work on one merchant. */
export interface AdminContext extends DeploymentContext {
  merchant: Merchant;
}
