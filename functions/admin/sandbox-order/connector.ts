import { randomUUID } from 'node:crypto';
import type { Product } from '../../catalog/product';
import type { Merchant } from '../../merchants/merchant';
import { sharedConnectorUrl } from '../../merchants/urls';
import { SECOND } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { findState, INDIAN_STATES, statesOfPin } from '../../platform/indian-states';
import { minorDigits } from '../../platform/money';
import { setting } from '../../platform/runtime';
import { type SandboxContext, TEST_BUYER } from './context';

const PRODUCTS_TRIED = 15;

/** The parts of each tool's result that are used here. */
interface Results {
  listProducts: { products: { id: string }[] };
  getProduct: { product: Pick<Product, 'price' | 'variants'> };
  submitBuyerDetails: { buyerRef: string };
  quoteCart: { total: number };
  createPaymentLink: PlacedLink;
  verifyPayment: { status: string };
}

interface Envelope {
  result?: { isError?: boolean; structuredContent: { message?: string } };
}

export interface PlacedLink {
  invoiceNumber: string;
  paymentLink: string;
  amount: number;
}

/** On the deployment's own host, which answers before a merchant's DNS is set up. */
export async function callTool<Name extends keyof Results>(
  { runtime, merchant }: SandboxContext,
  name: Name,
  args: object,
): Promise<Results[Name]> {
  const url = sharedConnectorUrl(merchant, setting(runtime, 'PUBLIC_URL'));
  const { result } = await runtime
    .fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name, arguments: args },
      }),
      signal: AbortSignal.timeout(35 * SECOND),
    })
    .then((reply) => reply.json() as Promise<Envelope>)
    .catch((): Envelope => ({}));
  if (result && !result.isError) return result.structuredContent as Results[Name];
  throw new InputError(`${name}: ${result?.structuredContent.message ?? 'The connector did not answer.'}`);
}

/** One that the merchant's first delivery option serves. */
function servedPostalCode({
  fulfillment: {
    options: [option],
  },
  gst,
}: Merchant): string {
  const rate = option?.rates?.[0];
  const state = findState(rate?.states?.[0] ?? gst?.gstin.slice(0, 2) ?? 'Karnataka');
  const prefix =
    (option?.postalPrefixes ?? rate?.postalPrefixes)?.[0] ?? String(state?.pinRanges.at(-1)?.[0]);
  const real = INDIAN_STATES.flatMap(({ pinRanges }) => pinRanges.map(([first]) => `${first}001`));
  return real.find((pin) => pin.startsWith(prefix)) ?? prefix.padEnd(6, '1');
}

async function fillForm(sandbox: SandboxContext): Promise<string> {
  const { countries } = sandbox.merchant.fulfillment;
  const postalCode = servedPostalCode(sandbox.merchant);
  const address = {
    line1: 'Sandbox check: do not ship',
    city: 'Test',
    state: statesOfPin(postalCode)[0]?.name ?? 'Test',
    postalCode,
    country: countries[0],
  };
  return (
    await callTool(sandbox, 'submitBuyerDetails', { ...TEST_BUYER, phone: `+91${TEST_BUYER.phone}`, address })
  ).buyerRef;
}

/** The cheapest cart whose total has paise, or has none if PayU does not take them. */
async function chooseCart(
  sandbox: SandboxContext,
  buyerRef: string,
  withPaise: boolean,
): Promise<{ items: object[]; amount: number }> {
  const unit = 10 ** minorDigits(sandbox.merchant.currency);
  const least = Math.max(sandbox.merchant.orderRules.minimumOrder ?? 0, unit);
  const { products } = await callTool(sandbox, 'listProducts', {
    inStock: true,
    sort: 'price_asc',
    limit: PRODUCTS_TRIED,
  });
  let whole;
  for (const { id: productId } of products) {
    const { product } = await callTool(sandbox, 'getProduct', { productId });
    const variant = product.variants.find(({ inStock }) => inStock);
    const items = [
      { productId, variantId: variant?.id, quantity: Math.ceil(least / (variant ?? product).price) },
    ];
    const quote = await callTool(sandbox, 'quoteCart', { items, buyerRef }).catch(() => undefined);
    if (!quote) continue;
    const hasPaise = quote.total % unit !== 0;
    if (hasPaise === withPaise) return { items, amount: quote.total };
    if (!hasPaise) whole ??= { items, amount: quote.total };
  }
  if (!whole) throw new InputError('None of the cheapest products makes an order that PayU would take.');
  return whole;
}

/** Throws an `InputError` that says why, where the connector cannot take the order. */
export async function orderThroughConnector(
  sandbox: SandboxContext,
  withPaise: boolean,
  expiryMinutes: number,
): Promise<PlacedLink> {
  if (sandbox.merchant.oauth) throw new InputError('The connector asks its buyers to sign in.');
  const buyerRef = await fillForm(sandbox);
  const cart = await chooseCart(sandbox, buyerRef, withPaise);
  const request = {
    ...cart,
    buyerRef,
    expiryMinutes,
    idempotencyKey: randomUUID(),
    description: 'Sandbox check',
  };
  return callTool(sandbox, 'createPaymentLink', request);
}
