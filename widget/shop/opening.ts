import type { ToolData, ToolFailure, ToolInput, ToolMeta } from '../../functions/mcp/widget-contract';
import type { Bill } from '../../functions/pricing/bill';
import type { News, ToolResult } from '../host/channel';
import { failureIn } from '../host/host';
import { itemsOf, pricingRequest } from './cart';
import { listingOf } from './listing';
import { orderFromLink } from './order';
import type { Basket, Product, Quote, State, StoreInfo } from './state';

/** How the widget starts for one tool result. */
export interface Opening extends Partial<Omit<State, 'basket' | 'products'>> {
  /** What the model has decided about the purchase. It applies once, and not again on a remount. */
  decided?: Partial<Basket>;
  products?: Product[];
}

type CheckoutInput = Partial<ToolInput<'createPaymentLink'>>;

function afterFailure(
  failure: ToolFailure,
  { items, buyerRef, fulfillmentOptionId }: CheckoutInput,
): Opening {
  const { errorCode, message, reason } = failure;
  // Each code below comes after the schema check, so the arguments are well formed.
  const cart = (): Partial<Basket> | undefined =>
    items && { items: itemsOf(items), optionId: fulfillmentOptionId };
  if (errorCode === 'BUYER_REF_INVALID') {
    return { screen: { name: 'form', buyerRef, handBack: !items }, notice: message, decided: cart() };
  }
  if (items && ['AMOUNT_MISMATCH', 'PRODUCT_OUT_OF_STOCK', 'ORDER_NOT_ALLOWED'].includes(errorCode)) {
    const showsOnQuote = errorCode !== 'AMOUNT_MISMATCH' && reason !== 'payment_under_way';
    const notice = showsOnQuote ? undefined : message;
    return { screen: { name: 'cart' }, notice, decided: { ...cart(), ...(buyerRef && { buyerRef }) } };
  }
  return { screen: { name: 'failure', failure } };
}

function afterQuote(quote: Quote, { buyerRef, fulfillmentOptionId: optionId }: CheckoutInput): Opening {
  const decided = { items: itemsOf(quote.lines), optionId, ...(buyerRef && { buyerRef }) };
  return { screen: { name: 'cart' }, decided, pricing: { request: pricingRequest(decided), quote } };
}

function afterLink(link: ToolData<'createPaymentLink'>, input: CheckoutInput, bill?: Bill): Opening {
  const { invoiceNumber } = link;
  const { buyerRef, fulfillmentOptionId: optionId } = input;
  const lines = bill?.lines ?? input.items;
  return {
    screen: { name: 'order', invoiceNumber },
    order: orderFromLink(link, bill),
    // A link from an old chat, opened on another device, must not replace today's cart.
    decided:
      lines && Date.parse(link.expiresAt) > Date.now()
        ? { invoiceNumber, buyerRef, optionId, items: itemsOf(lines) }
        : undefined,
  };
}

/** Goes by the shape of `structuredContent`, since a host may drop `_meta` and need not name the tool. */
export function openingFor(result: ToolResult, input: News['input'] = {}): Opening {
  const failure = failureIn(result);
  if (failure) return afterFailure(failure, input);
  const { structuredContent: data = {}, _meta: meta = {} } = result;

  if (data.pagination) {
    const { page, ...query } = input;
    const { productsById = {} } = meta as Partial<NonNullable<ToolMeta<'listProducts'>>>;
    const listing = listingOf(query, data as ToolData<'listProducts'>);
    return { screen: { name: 'catalog' }, listing, products: Object.values(productsById) };
  }
  if (data.product) {
    const product = data.product as Product;
    return {
      screen: { name: 'product', productId: product.id },
      products: data.variantPage ? [] : [product],
    };
  }
  if (data.formOpen) {
    const { items, reason } = { ...input, ...meta } as ToolInput<'requestBuyerDetails'>;
    return {
      screen: { name: 'form', buyerRef: data.buyerRef as string, reason, handBack: !items },
      decided: items && { items: itemsOf(items) },
    };
  }
  if (data.lines) return afterQuote(data as Quote, input);
  if (data.paymentLink) return afterLink(data as ToolData<'createPaymentLink'>, input, meta.bill as Bill);
  if (data.invoiceNumber) return { screen: { name: 'order', invoiceNumber: data.invoiceNumber as string } };
  if (data.capabilities) return { screen: { name: 'about' }, info: { ...meta, ...data } as StoreInfo };
  return { screen: { name: 'catalog' } };
}
