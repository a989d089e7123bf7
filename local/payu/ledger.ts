// What PayU knows. Amounts are in hundredths (paise), and times in epoch milliseconds.

/** As an account's MID and key, matches every one. They are not known until its merchant is stored. */
export const ANY = '*';

export interface Account {
  /** Whose webhook URL is set in the dashboard. */
  merchantKey: string;
  merchantId: string;
  key: string;
  clientId: string;
  clientSecret: string;
  salt: string;
}

export interface Link {
  /** The last part of `url`. */
  id: string;
  url: string;
  /** As it was when the link was made. */
  account: Account;
  invoiceNumber: string;
  description: string;
  currency: string;
  subAmount: number;
  tax: number;
  shippingCharge: number;
  discount: number;
  totalAmount: number;
  customer?: { name: string; email: string; phone: string };
  address?: Record<string, string | undefined>;
  udf: Record<string, string | undefined>;
  transactionId?: string;
  successUrl?: string;
  failureUrl?: string;
  maxPayments?: number;
  createdAt: number;
  expiresAt: number;
  active: boolean;
  attempts: Attempt[];
}

/** PayU's `unmappedstatus`, and the `status` that each goes with. */
export const STATUS_OF = {
  captured: 'success',
  auth: 'success',
  initiated: 'pending',
  'in progress': 'pending',
  pending: 'pending',
  failed: 'failure',
  userCancelled: 'failure',
  bounced: 'failure',
  dropped: 'failure',
  autoRefund: 'failure',
} as const;

export type AttemptState = keyof typeof STATUS_OF;

export interface Attempt {
  /** `mihpayid`. */
  payuId: string;
  txnId: string;
  invoiceNumber: string;
  state: AttemptState;
  /** Without the fee. */
  amount: number;
  fee: number;
  createdAt: number;
  capturedAt?: number;
  /** Makes its row in /txns malformed. */
  listedWithoutId?: boolean;
  refunds: Refund[];
}

export interface Refund {
  requestId: string;
  payuId: string;
  token: string;
  amount: number;
  state: 'queued' | 'success' | 'failure';
  createdAt: number;
  /** `check_action_status` leaves it out until then, while it is queued. */
  listedAt?: number;
}

export interface Token {
  value: string;
  clientId: string;
  scopes: string[];
  expiresAt: number;
}

/** Plain data, so that it can be saved as JSON. */
export interface Ledger {
  links: Link[];
  tokens: Token[];
  /** The last number used in an id. */
  serial: number;
}

export const emptyLedger = (): Ledger => ({ links: [], tokens: [], serial: 0 });

export interface Payment {
  link: Link;
  attempt: Attempt;
}

export function payments(links: Link[]): Payment[] {
  return links.flatMap((link) => link.attempts.map((attempt) => ({ link, attempt })));
}

export function total(items: { amount: number }[]): number {
  return items.reduce((sum, { amount }) => sum + amount, 0);
}

export function successes(link: Link): Attempt[] {
  return link.attempts.filter(({ state }) => STATUS_OF[state] === 'success');
}

export function isFullyPaid(link: Link): boolean {
  return successes(link).length >= (link.maxPayments ?? Infinity);
}

export function isPayable(link: Link, now: number): boolean {
  return link.active && now < link.expiresAt && !isFullyPaid(link);
}

export function refundable(attempt: Attempt): number {
  return attempt.amount - total(attempt.refunds.filter(({ state }) => state !== 'failure'));
}
