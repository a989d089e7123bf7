import { randomUUID } from 'node:crypto';
import { addDiscount, listDiscounts } from '../../functions/admin/discounts';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { BUYER, FEED, TEA } from '../support/shopper';

export const UNUSABLE = {
  ok: false,
  errorCode: 'DISCOUNT_INVALID',
  message: 'That code is not valid, has ended or has been used, so please check it or go on without it.',
  field: 'discountCode',
};

/** A shop that sells tea at ₹200. Calls reach it as API Gateway would pass them on from `address`. */
export async function openShop(stack, file = {}) {
  const merchant = await stack.addMerchant(file, { feed: FEED });
  const { merchantKey } = merchant;
  const admin = { ...createDeploymentContext(stack.runtime, { kind: 'cli', name: 'test' }), merchant };

  async function ask(name, args, { address = '127.0.0.1', subject } = {}) {
    const params = { name, arguments: args, _meta: { 'openai/subject': subject } };
    const { body } = await stack.functions.invoke('mcp', {
      rawPath: '/mcp',
      rawQueryString: `merchantKey=${merchantKey}`,
      headers: { host: new URL(stack.url).host, 'content-type': 'application/json' },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      requestContext: { http: { method: 'POST', sourceIp: address } },
    });
    return JSON.parse(body).result.structuredContent;
  }

  /** For one tea at ₹50 off. */
  const argsFor = async (discountCode, details = {}) => ({
    items: TEA,
    buyerRef: (await ask('submitBuyerDetails', { ...BUYER, ...details })).buyerRef,
    amount: 15000,
    idempotencyKey: randomUUID(),
    discountCode,
  });

  return {
    merchantKey,
    ask,
    argsFor,
    add: (code, terms) => addDiscount(admin, { code, amount: 5000, ...terms }),
    counts: async (code) => {
      const { used, held } = (await listDiscounts(admin)).find((each) => each.code === code);
      return { used, held };
    },
    quote: (discountCode, args, from) => ask('quoteCart', { items: TEA, discountCode, ...args }, from),
    async link(code, details, from) {
      const args = await argsFor(code, details);
      return { ...(await ask('createPaymentLink', args, from)), args };
    },
    async pay({ invoiceNumber }) {
      await stack.payu.pay(invoiceNumber, { force: true });
      await stack.idle();
      const events = stack.events(merchantKey).filter(({ data }) => data.invoiceNumber === invoiceNumber);
      return events.map(({ type, data }) => data.reason ?? type).join(' ');
    },
  };
}
