import type { VNode } from 'preact';
import type { FulfillmentStatus } from '../orders/shipments';
import type { PageStatus } from './page-status';

/** Paths on a 24 by 24 grid. */
const ICONS = {
  lock: 'M7 11V8a5 5 0 0 1 10 0v3M5 11h14v10H5zM12 15v2',
  tick: 'M4 13l5 5L20 6',
  clock: 'M12 2a10 10 0 1 0 .01 0M12 6v6l4 2',
  alert: 'M12 2a10 10 0 1 0 .01 0M12 7v6M12 17v.01',
  box: 'M12 2l9 5v10l-9 5-9-5V7zM3 7l9 5 9-5M12 12v10',
  cross: 'M5 5l14 14M19 5L5 19',
  back: 'M9 4L4 9l5 5M4 9h10a6 6 0 0 1 0 12h-3',
};

export interface Notice {
  icon: keyof typeof ICONS;
  tone?: 'good' | 'wait' | 'bad';
  heading: string;
  text: string;
  /** The one thing that the buyer must not miss. */
  advice?: string;
}

const IF_FINISHED = 'If you finished the payment, do not pay again.';
const IF_CHARGED = 'If money has left your account, do not pay again: contact the seller.';

export const ORDER_NOTICES: Record<PageStatus, Notice> = {
  payable: {
    icon: 'lock',
    tone: 'good',
    heading: 'Your order is ready to pay',
    text: "Card, UPI and bank details go on PayU's page, never in the chat.",
  },
  retry: {
    icon: 'lock',
    tone: 'good',
    heading: 'Your order is ready to pay',
    text: 'An earlier attempt did not go through. You can use the same method or another.',
  },
  unchecked: {
    icon: 'alert',
    tone: 'wait',
    heading: 'We could not reach PayU',
    text: 'We check that the order is unpaid before you pay. Please try again in a moment.',
    advice: IF_FINISHED,
  },
  failed: {
    icon: 'alert',
    tone: 'bad',
    heading: 'The payment did not go through',
    text: 'You can try again, by the same method or another. Your bank returns any money that a failed attempt took.',
  },
  checking: {
    icon: 'clock',
    tone: 'wait',
    heading: 'Checking with PayU',
    text: 'We have no confirmation yet. You can wait here, or go back to the chat and follow the order there.',
    advice: IF_FINISHED,
  },
  under_way: {
    icon: 'clock',
    tone: 'wait',
    heading: 'Your payment is under way',
    text: 'The bank has not confirmed it yet, which can take a few minutes. You can go back to the chat meanwhile.',
    advice: 'Please do not pay again.',
  },
  wrong_amount: {
    icon: 'alert',
    tone: 'bad',
    heading: 'A different amount arrived',
    text: 'The payment does not match the total, so the order is not confirmed. Contact the seller with the order number.',
    advice: 'Please do not pay again.',
  },
  wrong_amount_refunded: {
    icon: 'back',
    heading: 'Your payment was returned',
    text: 'It was for a different amount. Go back to the chat and ask for a new link.',
  },
  paid: {
    icon: 'tick',
    tone: 'good',
    heading: 'Your order is paid',
    text: 'Thank you. PayU has confirmed the payment.',
    advice: 'You can close this page and go back to the chat.',
  },
  refunded: {
    icon: 'back',
    heading: 'This order was refunded',
    text: 'The whole amount was sent back to the account that it came from. Banks can take several days to show it.',
  },
  expired: {
    icon: 'clock',
    heading: 'This payment link has expired',
    text: 'Go back to the chat and ask for a new link.',
    advice: IF_CHARGED,
  },
  closing: {
    icon: 'clock',
    tone: 'wait',
    heading: 'This payment link is being cancelled',
    text: 'PayU has not confirmed that yet, so a page of theirs that is already open may still take money.',
    advice: 'Please do not pay it.',
  },
  cancelled: {
    icon: 'cross',
    heading: 'This payment link was cancelled',
    text: 'Go back to the chat for your latest link, or to ask for a new one.',
    advice: IF_CHARGED,
  },
  suspended: {
    icon: 'alert',
    tone: 'wait',
    heading: 'This shop is not taking orders',
    text: 'Please try again later, or contact the seller.',
  },
  not_ready: {
    icon: 'clock',
    tone: 'wait',
    heading: 'This payment link is not ready',
    text: 'Nothing has been charged.',
    advice: 'Go back to the chat and ask for the link again.',
  },
};

export const FULFILLMENT_NOTICES: Record<FulfillmentStatus, Notice> = {
  unfulfilled: ORDER_NOTICES.paid,
  partially_shipped: {
    icon: 'box',
    tone: 'good',
    heading: 'Part of your order has shipped',
    text: 'The rest will show here when the seller sends it.',
  },
  shipped: { icon: 'box', tone: 'good', heading: 'Your order has shipped', text: 'It is with the carrier.' },
  delivered: {
    icon: 'tick',
    tone: 'good',
    heading: 'Your order was delivered',
    text: 'If you do not have it, contact the seller with the order number.',
  },
};

export const REFUNDING: Notice = {
  icon: 'clock',
  heading: 'This order is being refunded',
  text: 'The seller is sending the whole amount back to the account that it came from.',
};

export const PAID_TWICE: Notice = {
  icon: 'alert',
  tone: 'wait',
  heading: 'Your order is paid, and you were charged twice',
  text: 'The seller has been asked to refund one of the payments. Banks can take several days to show a refund.',
  advice: 'If it does not come, contact the seller with the order number.',
};

export const NO_SUCH_ORDER: Notice = {
  icon: 'alert',
  heading: 'We could not find this order',
  text: 'The address may be incomplete.',
  advice: 'Go back to the chat and open the link from there.',
};

export const BACK_TO_CHAT: Notice = {
  icon: 'back',
  heading: 'Go back to the chat',
  text: 'The chat shows where your order stands. You can close this page.',
  advice: IF_FINISHED,
};

export const UNAVAILABLE: Notice = {
  icon: 'alert',
  tone: 'bad',
  heading: 'We cannot show this order just now',
  text: 'Reload the page in a moment, or go back to the chat.',
  advice: IF_FINISHED,
};

export function NoticeView({ icon, tone, heading, text, advice }: Notice): VNode {
  return (
    <>
      <svg class={tone} viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
      <h1>{heading}</h1>
      <p>{text}</p>
      {advice && (
        <p>
          <strong>{advice}</strong>
        </p>
      )}
    </>
  );
}
