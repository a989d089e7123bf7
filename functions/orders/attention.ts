import type { AttentionReason } from './order';

/** What a shopkeeper is told, by email, in the console and by `chatshop health`. */
export const ATTENTION: Record<AttentionReason, { title: string; what: string; remedy: string }> = {
  second_capture: {
    title: 'Paid twice',
    what: 'The buyer paid twice for this one order.',
    remedy: 'Send the order once, and refund the second payment.',
  },
  second_paid_order: {
    title: 'Possibly ordered twice',
    what: 'The buyer paid two links for the same purchase, so there are two orders.',
    remedy: 'Ask the buyer whether they want both. If not, refund one.',
  },
  wrong_amount: {
    title: 'Wrong amount paid',
    what: "A payment came in for an amount other than the order's total, so it does not pay for the order.",
    remedy: 'Send nothing for that payment, and refund it. The buyer can order again.',
  },
  details_gone: {
    title: 'No delivery details',
    what: "The payment came so late that the buyer's details had been deleted.",
    remedy: "Find the payer's contact in your PayU dashboard and ask where to send it, or refund the order.",
  },
  unverified_capture: {
    title: 'Payment not confirmed',
    what: 'PayU lists a payment as successful, but has not confirmed it for 15 minutes.',
    remedy: 'Ask PayU about the payment, and send nothing for it until it is confirmed.',
  },
  oversold: {
    title: 'Out of stock',
    what: 'The payment came after an item had sold out or been taken off sale.',
    remedy: 'Find the goods, or refund what you cannot send.',
  },
  discount_over_limit: {
    title: 'Discount code used up',
    what: 'The payment came after its discount code had been used up.',
    remedy: 'Send the order at the discounted price, or refund it.',
  },
  store_refused: {
    title: 'Not in your store',
    what: 'The order is paid, but your store refused to create it.',
    remedy: 'Pack it from this order, and take its items off the stock in your store.',
  },
  store_unreachable: {
    title: 'Your store did not answer',
    what: 'The order is paid, but your store never confirmed that it has it.',
    remedy:
      'Search your store for the order number. If it is not there, pack it from this order, and take its items off the stock in your store.',
  },
  store_total_differs: {
    title: 'Another total in your store',
    what: 'Your store has the order, but with a total other than what the buyer paid.',
    remedy:
      "Send it as usual, and ask for no more money. Check your store's tax settings, and correct its copy.",
  },
  refunded_in_store: {
    title: 'Refunded only in your store',
    what: 'Your store shows the order as refunded or cancelled, but that sends no money back to the buyer.',
    remedy: 'Refund it in the console too, so that the buyer gets the money.',
  },
  store_not_refunded: {
    title: 'Refund missing from your store',
    what: 'The buyer has been refunded, but your store still shows the order as paid.',
    remedy: 'Record the refund in your store, so that nobody packs what was refunded.',
  },
};
