import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { TOOLS } from '../../functions/mcp/tools';
import type { HttpResponse } from '../../functions/platform/http';
import type { Stack } from '../../local/stack';
import { mcpEvent, resultOf, rpcBody } from './requests';

const QUANTITY = 2;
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
  unitPrice: number;
  amount: number;
  invoiceNumber: string;
  results: Partial<Record<ToolName, CallToolResult>>;
}

export async function callMcp<Result>(
  { url, functions }: Stack,
  merchantKey: string,
  body: string,
): Promise<Result> {
  return resultOf<Result>(await functions.invoke<HttpResponse>('mcp', mcpEvent(url, merchantKey, body)));
}

/** One whole purchase, in the steps that the instructions give an assistant. Throws if any answer is wrong. */
export async function buy(stack: Stack, merchantKey: string, searchQuery: string): Promise<Purchase> {
  const results: Purchase['results'] = {};
  async function call<Name extends ToolName>(name: Name, args: object): Promise<DataOf<Name>> {
    const result = await callMcp<CallToolResult>(
      stack,
      merchantKey,
      rpcBody('tools/call', { name, arguments: args }),
    );
    results[name] = result;
    return result.structuredContent as DataOf<Name>;
  }

  const [product] = (await call('listProducts', { searchQuery, inStock: true })).products;
  assert(product, 'The search found nothing.');
  const items = [{ productId: product.id, quantity: QUANTITY }];
  const email = `${randomUUID().slice(0, 8)}@shop.example`;
  const { buyerRef } = await call('requestBuyerDetails', { items });
  await call('submitBuyerDetails', {
    buyerRef,
    firstName: 'Test',
    email,
    phone: '9876543210',
    address: ADDRESS,
  });
  const { total: amount } = await call('quoteCart', { items, buyerRef });
  assert.equal(amount, product.price * QUANTITY);

  const link = await call('createPaymentLink', { items, buyerRef, amount, idempotencyKey: randomUUID() });
  const { invoiceNumber } = link;
  await (await fetch(link.payUrl)).text();
  const outcome = new URLSearchParams({ outcome: 'success' });
  await (await fetch(link.paymentLink, { method: 'POST', body: outcome })).text();
  assert.equal((await call('getPaymentLinkStatus', { invoiceNumber })).status, 'paid');
  const verdict = await call('verifyPayment', { invoiceNumber });
  assert.deepEqual([verdict.status, verdict.unmappedStatus, verdict.amount], ['success', 'captured', amount]);
  return { merchantKey, email, unitPrice: product.price, amount, invoiceNumber, results };
}
