import * as z from 'zod';
import { isBrowserSession } from '../../checkout/browser-session';
import { sellerContact } from '../../checkout/buyer-ref';
import { CHECKOUT_STATUSES, type CheckoutStatus, checkoutStatus } from '../../checkout/checkout-status';
import { changedAt, findCheckout } from '../../checkout/store';
import { checkoutUrl, payUrl } from '../../merchants/urls';
import { attemptStatus, isOpen, isPayable, linkStatus } from '../../orders/order';
import { isoTime } from '../../platform/clock';
import { ShopError } from '../../platform/errors';
import { formatMoney } from '../../platform/money';
import { cartSchema } from '../../pricing/cart';
import { linkStatusSchema, nextStepFor, orderStatusSchema, withRefundNews } from '../order-status';
import { buyerRefField, checkoutIdField, checkoutUrlField, nextStepField } from '../shared-fields';
import { defineTool, type ToolContext } from '../tool';

const FOREIGN_LINK_WARNING =
  'Offer only a link that createPaymentLink gave you, since whoever has this checkoutId can change its address.';

const ON_PAGE = 'The buyer pays on the checkout page, so make no link yourself.';

function nextStepOf(context: ToolContext, found: CheckoutStatus): string {
  const { status, order, problem } = found;
  const contact = `Tell the buyer so, and to contact ${sellerContact(context)}.`;
  if (found.paidTwice)
    return `The buyer paid twice, and the seller has been asked to refund one payment. ${contact}`;
  if (found.paidToEarlierAddress)
    return `An earlier link was paid, so the order goes to the address given before the change. ${contact}`;
  const isSelling = context.merchant.status === 'active';
  const attempt = order && attemptStatus(order);
  // A payment can stay under way after its link, and even its checkout, has closed.
  const hasMoneyMoved = order?.paidAt !== undefined || attempt === 'under_way' || attempt === 'wrong_amount';
  if (order && (status === 'awaiting_payment' || hasMoneyMoved))
    return nextStepFor(order, context.clock.now(), isSelling);
  if (!isSelling) return 'The shop is not taking orders at the moment. Do not ask the buyer to pay.';
  if (status === 'closed') return 'This checkout has expired. Start a new one with requestBuyerDetails.';
  if (problem) return problem.message;
  if (isBrowserSession(found.record?.filledIn))
    return `The details are in. ${ON_PAGE} Call getCheckout again once they say that they have paid.`;
  return status === 'ready'
    ? 'Call quoteCart with the buyerRef and any discountCode, read back the cart and total, and wait for a yes.'
    : 'The buyer has yet to fill in the form. To open it again, call requestBuyerDetails with this checkoutId, or give them the checkoutUrl.';
}

export const getCheckout = defineTool({
  name: 'getCheckout',
  title: 'Check the checkout',
  description:
    'Use this to see where a purchase stands, in the widget or on the checkout page, across changes of cart and address: whether it needs details, awaits payment or is paid.',
  input: z.strictObject({
    checkoutId: checkoutIdField.optional().describe("Leave out for this conversation's latest."),
    buyerRef: buyerRefField.optional(),
  }),
  output: z.object({
    checkoutId: z.string(),
    checkoutUrl: checkoutUrlField.optional(),
    status: z.enum(CHECKOUT_STATUSES),
    items: z.array(cartSchema.element),
    fulfillmentOptionId: z.string().optional(),
    discountCode: z.string().optional(),
    total: z
      .int()
      .optional()
      .describe("The link's, or else the cart's. Absent if the cart cannot be priced."),
    currency: z.string(),
    problem: z.string().optional().describe('Why the cart cannot be priced.'),
    invoiceNumber: z
      .string()
      .optional()
      .describe('Of an open link from createPaymentLink, only with its buyerRef or in its conversation.'),
    linkStatus: linkStatusSchema.optional(),
    attempt: orderStatusSchema.shape.attempt,
    paidTwice: z.literal(true).optional(),
    paidToEarlierAddress: z.literal(true).optional(),
    buyerRef: z
      .string()
      .optional()
      .describe('For the conversation that filled it, or a caller that gave it.'),
    payUrl: z.string().optional().describe('With buyerRef, while the link can be paid.'),
    expiresAt: z.string().optional(),
    nextStep: nextStepField,
  }),
  annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
  invoking: 'Checking the checkout…',
  invoked: 'Checked the checkout',
  textOnly: true,
  whileSuspended: true,

  async run(context, input) {
    const { merchant, sessionHash, clock } = context;
    if (input.checkoutId === undefined && !sessionHash)
      throw new ShopError('INVALID_INPUT', '"checkoutId" is required.', { field: 'checkoutId' });
    const checkout = await findCheckout(context, merchant.merchantKey, input.checkoutId);
    if (!checkout)
      throw new ShopError('INVOICE_NOT_FOUND', 'This shop has no such checkout, so please start a new one.');

    const found = await checkoutStatus(context, checkout);
    const { status, order, bill, record } = found;
    const now = clock.now();
    // Anyone with the id can put in another address, so nobody is led to pay for one that they did not type.
    const isOwnRef =
      record && (record.buyerRef === input.buyerRef || (sessionHash && record.filledIn === sessionHash));
    const isOnOffer = order && merchant.status === 'active' && isPayable(order, now);
    const canPay = isOnOffer && isOwnRef && order.buyerRef === record.buyerRef;
    // An invoice number leads to its link, so holding back `payUrl` is not enough.
    const isOwnOrder =
      order?.buyerRef === (isOwnRef ? record.buyerRef : input.buyerRef) ||
      (sessionHash && order?.sessionHash === sessionHash);
    // The number of an order made on the checkout page leads only back to that page.
    const isOnPage = isBrowserSession(order?.sessionHash);
    const invoiceNumber =
      order && (isOwnOrder || isOnPage || !isOpen(order)) ? order.invoiceNumber : undefined;
    const warning = isOnPage ? ON_PAGE : FOREIGN_LINK_WARNING;
    const step = nextStepOf(context, found) + (isOnOffer && !canPay ? ` ${warning}` : '');
    const isOver = status === 'paid' || status === 'closed';
    const url = isOver ? undefined : checkoutUrl(merchant, context.publicUrl, checkout.checkoutId);
    const nextStep = order ? withRefundNews(order, step) : step;
    const facts = [invoiceNumber && `order ${invoiceNumber}`, bill && formatMoney(bill.total, bill.currency)];
    return {
      data: {
        ...checkout,
        checkoutUrl: url,
        status,
        total: bill?.total,
        currency: bill?.currency ?? merchant.currency.toUpperCase(),
        problem: found.problem?.message,
        ...(order && {
          invoiceNumber,
          linkStatus: linkStatus(order, now),
          attempt: attemptStatus(order),
        }),
        paidTwice: found.paidTwice || undefined,
        paidToEarlierAddress: found.paidToEarlierAddress || undefined,
        buyerRef: isOwnRef ? record.buyerRef : undefined,
        ...(canPay && {
          payUrl: payUrl(merchant, context.publicUrl, order.invoiceNumber),
          expiresAt: isoTime(order.expiresAt),
        }),
        nextStep,
      },
      text: `${[`Checkout ${checkout.checkoutId}: ${status}`, ...facts].filter(Boolean).join(', ')}. ${nextStep}${url ? `\ncheckoutUrl: ${url}` : ''}`,
      meta: { bill, changedAt: changedAt(checkout) },
    };
  },
});
