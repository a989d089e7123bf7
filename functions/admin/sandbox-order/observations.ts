/** What PayU's documents leave open. */
const QUESTIONS = {
  paise: 'Paise in an amount',
  invoiceLength: 'Longest invoice number',
  minimumExpiry: 'Shortest expiry',
  duplicate: 'A duplicate invoice number',
  notFound: 'An unknown link',
  unauthorized: 'A bad token',
  cancelledStatus: 'Link status once cancelled',
  paidStatus: 'Link status once paid',
  refundedStatus: 'Link status after a refund',
  verification: 'From a link to verify_payment',
  retryTxnId: 'txnid across retries',
  txnsLag: 'Lag of the attempts list',
  txnsSpan: 'Date span of the attempts list',
  fee: 'An added fee',
  partlyFound: 'A partly found verify_payment',
  batchLimit: 'Batch limit of verify_payment',
  webhook: 'The payment webhook',
  webhookRetries: 'Webhook retry timing',
  partnerWebhooks: 'Per-link webhooks',
  redirect: 'The return to the shop',
  lateSuccess: 'Payment after expiry or cancel',
  rateLimits: 'Normal rate limits',
  detailsShown: "Buyer's details on PayU's page",
};

export type Observed = Partial<Record<keyof typeof QUESTIONS, string>>;

export interface Observation {
  point: string;
  title: string;
  /** Null where this order did not settle it. */
  saw: string | null;
}

export function observationsOf(observed: Observed): Observation[] {
  return Object.entries(QUESTIONS).map(([point, title]) => ({
    point,
    title,
    saw: observed[point as keyof Observed] ?? null,
  }));
}
