import { mapValues } from '../../functions/platform/collections';

/** Each reading of PayU that its documents leave open. The first value of each is the default. */
export const SWITCH_VALUES = {
  /** What becomes of a `subAmount` that is not a whole number of rupees. */
  paise: ['accept', 'truncate', 'refuse'],
  maxInvoiceLength: [16, 25],
  /** Whether a second attempt on a link gets a txnid of its own. */
  retryTxnId: ['fresh', 'reused'],
  /** A link's `status` once it is paid. */
  paidLinkStatus: ['active', 'inactive', 'expired', 'paid'],
  /** A link's `status` once it is cancelled. */
  cancelledLinkStatus: ['inactive', 'cancelled'],
  /** Whether a refund lowers the link's `totalAmountCollected`. */
  collectedAfterRefund: ['kept', 'reduced'],
  /** What signs a payment webhook. `unknown` is a secret that the merchant does not hold. */
  webhookSecret: ['salt', 'clientSecret', 'unknown'],
  webhookEncoding: ['form', 'multipart'],
  webhookFeeField: ['additionalCharges', 'additional_charges'],
  /** When a webhook that was not answered with 200 is sent again, up to three times. */
  webhookRetries: ['never', 'atOnce'],
  /** Whether an attempt that is still pending is announced. */
  pendingWebhooks: [false, true],
  /** Whether a link's `partnerWebhook…Urls` are ignored or refused for an ordinary merchant. */
  partnerWebhooks: ['ignored', 'refused'],
  /** Which spelling of the redirect fields is read. */
  redirectSpelling: ['successURL', 'successUrl'],
  /** How the browser goes back: a plain redirect, a form POST of the payment's fields, or not at all. */
  redirect: ['get', 'post', 'none'],
  /** Which header must carry the MID. */
  midHeader: ['merchantId', 'mid'],
  duplicateHttpStatus: [200, 400, 409],
  notFoundHttpStatus: [200, 400, 404],
  notFoundMessage: ['paymentLink not found', 'Payment link not found.'],
  unauthorizedBody: ['oauth', 'envelope', 'empty'],
  tokenLifeSeconds: [7199, 3600],
  minimumExpiryMinutes: [0, 5, 15],
  /** What becomes of a pending attempt that succeeds after its link has expired or been cancelled. */
  lateSuccess: ['captured', 'autoRefund'],
  /** How long an attempt takes to appear in /txns. */
  txnsLagSeconds: [0, 5, 90],
  txnsMaxSpanDays: [366, 90, 30],
  /** Whether `settledAmount` in /txns includes an added fee. */
  txnsFee: ['excluded', 'included'],
  /** The `result` of /txns for a link with no attempts. */
  emptyTxns: ['emptyData', 'emptyResult'],
  /** How /txns shows a buyer who has only opened the page. */
  initiatedTxns: ['pending', 'initiated', 'unlisted'],
  /** How many txnids one verify_payment takes. */
  verifyBatchLimit: [50, 10, 1],
  /** The `status` of a verify_payment that finds only some of its txnids. */
  partlyFoundStatus: [1, 0],
  /** Per merchant. Past it the answer is HTTP 429. */
  callsPerMinute: ['unlimited', 600, 60],
  /** Whether a refund asked for by API succeeds at once, or stays queued until `settleRefund`. */
  refunds: ['immediate', 'queued'],
  /** The code that answers a queued refund. Any but 102 comes with status 0, and is not listed for a minute. */
  queuedRefundCode: [102, 100, 101, 109, 112, 122, 123, 126, 127],
} as const;

export type Switches = {
  -readonly [Name in keyof typeof SWITCH_VALUES]: (typeof SWITCH_VALUES)[Name][number];
};

/** The defaults or, given a source of randomness, one draw of every switch. */
export function drawSwitches(random: () => number = () => 0): Switches {
  return mapValues(SWITCH_VALUES, (values) => values[Math.floor(random() * values.length)]) as Switches;
}
