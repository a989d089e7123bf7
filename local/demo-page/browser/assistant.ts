// What stands in for the model: each thing that the buyer can say is one fixed tool call.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { ToolData, ToolName } from '../../../functions/mcp/widget-contract';
import type { Arguments } from './connection';
import { type Entry, knownFacts, textOf } from './transcript';

export interface Turn {
  /** What the buyer would have typed. */
  says: string;
  tool: ToolName;
  args: Arguments;
}

export const BROWSE: Turn = { says: 'What do you sell?', tool: 'listProducts', args: {} };

export function search(searchQuery: string): Turn {
  return searchQuery ? { says: searchQuery, tool: 'listProducts', args: { searchQuery } } : BROWSE;
}

function knownItems(entries: Entry[]): Arguments[] | undefined {
  const { cart = [] } = knownFacts(entries);
  if (cart.length === 0) return undefined;
  return cart.map(({ productId, variantId, quantity }) => ({ productId, variantId, quantity }));
}

/** The widget's only message says that the form is filled in. Quote the cart next, or list products if it is empty. */
export function turnAfterMessage(says: string, entries: Entry[]): Turn {
  const items = knownItems(entries);
  const { buyerRef } = knownFacts(entries);
  return items ? { says, tool: 'quoteCart', args: { items, buyerRef } } : { ...BROWSE, says };
}

/** The order shortcuts appear once the model has seen an invoice number. */
export function shortcuts(entries: Entry[]): { label: string; turn: Turn }[] {
  const { invoiceNumber } = knownFacts(entries);
  const aboutOrder = (says: string, tool: ToolName): Turn => ({ says, tool, args: { invoiceNumber } });
  const args = { items: knownItems(entries) };
  return [
    { label: 'Browse', turn: BROWSE },
    {
      label: 'Open the buyer form',
      turn: { says: 'I am ready to order.', tool: 'requestBuyerDetails', args },
    },
    ...(invoiceNumber === undefined
      ? []
      : [
          { label: 'Check payment', turn: aboutOrder('I have paid.', 'getPaymentLinkStatus') },
          { label: 'Verify payment', turn: aboutOrder('Is my order confirmed?', 'verifyPayment') },
          { label: 'Where is my order?', turn: aboutOrder('Where is my order?', 'getOrder') },
        ]),
  ];
}

const VERDICTS: Record<ToolData<'verifyPayment'>['status'], string> = {
  success: 'PayU has verified the payment, so your order is confirmed.',
  pending: 'PayU has not confirmed a payment yet.',
  failure: 'PayU has no successful payment for this order.',
};

export function replyTo({ tool }: Turn, { isError, content, structuredContent }: CallToolResult): string {
  if (isError) return textOf(content);
  switch (tool) {
    case 'listProducts': {
      const { products, correctedQuery } = structuredContent as ToolData<typeof tool>;
      if (products.length === 0) return 'I found nothing for that.';
      return correctedQuery
        ? `Here is what I found for “${correctedQuery}”.`
        : 'Here is what I found. Tap a product.';
    }
    case 'requestBuyerDetails':
      return 'Please fill in this form. I cannot see what you type in it.';
    case 'quoteCart':
      return 'Here is your total. Pay when you are ready.';
    case 'verifyPayment':
      return VERDICTS[(structuredContent as ToolData<typeof tool>).status];
    case 'getOrder': {
      const { status, shipments } = structuredContent as ToolData<typeof tool>;
      const carrier = status === 'paid' && shipments.at(-1)?.carrier;
      return carrier ? `It has been shipped by ${carrier}.` : `Your order is ${status}.`;
    }
    default:
      return `Your order is ${(structuredContent as ToolData<'getPaymentLinkStatus'>).status}.`;
  }
}
