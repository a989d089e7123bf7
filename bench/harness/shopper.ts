import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { TOOLS } from '../../functions/mcp/tools';
import { sum } from '../../functions/platform/collections';
import type { HttpResponse } from '../../functions/platform/http';
import type { Cart } from '../../functions/pricing/cart';
import type { Stack } from '../../local/stack';
import { mcpEvent, resultOf, rpcBody } from './requests';
import { CODE } from './shop';

const ADDRESS = {
  line1: '12 Lake Road',
  city: 'Bengaluru',
  state: 'Karnataka',
  postalCode: '560001',
  country: 'IN',
};

type ToolName = keyof typeof TOOLS;
type DataOf<Name extends ToolName> = Awaited<ReturnType<(typeof TOOLS)[Name]['call']>>['data'];

export interface Purchase {
  merchantKey: string;
  email: string;
  subtotal: number;
  amount: number;
  invoiceNumber: string;
  results: Partial<Record<ToolName, CallToolResult>>;
}

export async function callMcp<Result>(
  { url, functions }: Stack,
  merchantKey: string,
  body: string,
  sourceIp?: string,
): Promise<Result> {
  const event = mcpEvent(url, merchantKey, body, sourceIp);
  return resultOf<Result>(await functions.invoke<HttpResponse>('mcp', event));
}

export interface Shopper {
  email: string;
  results: Purchase['results'];
  /** Throws on a refusal, with the reply in the message. */
  call<Name extends ToolName>(name: Name, args: object): Promise<DataOf<Name>>;
  /** Gives the buyer ref. */
  fillForm(items: Cart): Promise<string>;
  pay(link: DataOf<'createPaymentLink'>): Promise<void>;
}

let shoppers = 0;

/** Each has a network address of its own, since holds are limited by address. */
export function newShopper(stack: Stack, merchantKey: string): Shopper {
  const number = shoppers++;
  const sourceIp = `198.18.${number >> 8}.${number & 255}`;
  const email = `buyer${number}@shop.example`;
  const results: Shopper['results'] = {};
  async function call<Name extends ToolName>(name: Name, args: object): Promise<DataOf<Name>> {
    const body = rpcBody('tools/call', { name, arguments: args });
    const result = await callMcp<CallToolResult>(stack, merchantKey, body, sourceIp);
    results[name] = result;
    return result.structuredContent as DataOf<Name>;
  }

  return {
    email,
    results,
    call,
    async fillForm(items) {
      const { buyerRef } = await call('requestBuyerDetails', { items });
      await call('submitBuyerDetails', {
        buyerRef,
        firstName: 'Test',
        email,
        phone: '9876543210',
        address: ADDRESS,
      });
      return buyerRef;
    },
    async pay({ payUrl, paymentLink, invoiceNumber, amount }) {
      await (await fetch(payUrl)).text();
      const outcome = new URLSearchParams({ outcome: 'success' });
      await (await fetch(paymentLink, { method: 'POST', body: outcome })).text();
      assert.equal((await call('getPaymentLinkStatus', { invoiceNumber })).status, 'paid');
      const verdict = await call('verifyPayment', { invoiceNumber });
      assert.deepEqual(
        [verdict.status, verdict.unmappedStatus, verdict.amount],
        ['success', 'captured', amount],
      );
    },
  };
}

/** One whole purchase with a code, in the steps that the instructions give an assistant. Throws if any answer is wrong. */
export async function buy(
  stack: Stack,
  merchantKey: string,
  { searchQuery, lines, quantity }: { searchQuery: string; lines: number; quantity: number },
): Promise<Purchase> {
  const { email, results, call, fillForm, pay } = newShopper(stack, merchantKey);
  const products = (await call('listProducts', { searchQuery, inStock: true })).products.slice(0, lines);
  assert.equal(products.length, lines, 'The search found too little.');
  const items = products.map(({ id }) => ({ productId: id, quantity }));
  const cart = { items, buyerRef: await fillForm(items), discountCode: CODE.code };
  const subtotal = sum(products.map(({ price }) => price * quantity));
  const { total: amount } = await call('quoteCart', cart);
  assert.equal(amount, subtotal - CODE.amount);

  const link = await call('createPaymentLink', { ...cart, amount, idempotencyKey: randomUUID() });
  await pay(link);
  return { merchantKey, email, subtotal, amount, invoiceNumber: link.invoiceNumber, results };
}
