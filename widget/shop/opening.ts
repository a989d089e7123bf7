import type {
  ToolData,
  ToolFailure,
  ToolInput,
  ToolMeta,
  WidgetResult,
} from '../../functions/mcp/widget-contract';
import type { Bill } from '../../functions/pricing/bill';
import type { News, ToolResult } from '../host/channel';
import { failureIn } from '../host/host';
import { itemsOf } from './cart';
import { listingOf } from './listing';
import { orderFromLink } from './order';
import { pricingRequest } from './pricing';
import type { Basket, Product, State } from './state';

/** How the widget starts for one tool result. */
export interface Opening extends Partial<Omit<State, 'basket' | 'products'>> {
  /** What the model has decided about the purchase. It applies once, and not again on a remount. */
  decided?: Basket;
  products?: Product[];
}

type CheckoutInput = Partial<ToolInput<'createPaymentLink'> & ToolInput<'requestBuyerDetails'>>;

const CART_ERRORS = ['AMOUNT_MISMATCH', 'PRODUCT_OUT_OF_STOCK', 'ORDER_NOT_ALLOWED', 'DISCOUNT_INVALID'];

function basketIn({
  items,
  fulfillmentOptionId,
  discountCode,
  buyerRef,
  checkoutId,
}: CheckoutInput): Basket | undefined {
  return (
    items && {
      items: itemsOf(items),
      optionId: fulfillmentOptionId || undefined,
      discountCode: discountCode || undefined,
      unsaved: true,
      ...(buyerRef && { buyerRef }),
      ...(checkoutId && { checkoutId }),
    }
  );
}

function afterFailure(failure: ToolFailure, input: CheckoutInput): Opening {
  const { errorCode, message, reason } = failure;
  const { items, buyerRef } = input;
  // Each code below comes after the schema check, so the arguments are well formed.
  if (errorCode === 'BUYER_REF_INVALID') {
    const decided = basketIn({ ...input, buyerRef: undefined });
    return { screen: { name: 'form', buyerRef, handBack: !items }, notice: message, decided };
  }
  if (items && CART_ERRORS.includes(errorCode)) {
    const showsOnQuote = errorCode !== 'AMOUNT_MISMATCH' && reason !== 'payment_under_way';
    return { screen: { name: 'cart' }, notice: showsOnQuote ? undefined : message, decided: basketIn(input) };
  }
  return { screen: { name: 'failure', failure } };
}

function afterLink(link: ToolData<'createPaymentLink'>, input: CheckoutInput, bill?: Bill): Opening {
  const { invoiceNumber, checkoutId } = link;
  const { buyerRef } = input;
  const basket = basketIn({ ...input, items: bill?.lines ?? input.items ?? [], checkoutId });
  // A link from an old chat, opened on another device, must not replace today's cart.
  const isLive = link.linkStatus === 'pending' && Date.parse(link.expiresAt) > Date.now();
  return {
    screen: { name: 'order', invoiceNumber, checkoutId, isOwn: true },
    order: orderFromLink(link, bill),
    decided:
      basket && isLive
        ? { ...basket, unsaved: undefined, invoiceNumber, linked: { invoiceNumber, buyerRef } }
        : undefined,
  };
}

/** The view is named in `structuredContent`, since a host may drop `_meta` and need not name the tool. */
export function openingFor(result: ToolResult, input: News['input'] = {}): Opening {
  const failure = failureIn(result);
  if (failure) return afterFailure(failure, input);
  const { _meta: meta = {} } = result;
  const data = result.structuredContent as WidgetResult;

  switch (data.view) {
    case 'catalog': {
      const { page, ...query } = input;
      const { productsById = {} } = meta as Partial<NonNullable<ToolMeta<'listProducts'>>>;
      return {
        screen: { name: 'catalog' },
        listing: listingOf(query, data),
        products: Object.values(productsById),
      };
    }
    case 'product':
      return {
        screen: { name: 'product', productId: data.product.id },
        products: data.variantPage ? [] : [data.product],
      };
    case 'form': {
      const request = { ...input, ...meta } as CheckoutInput;
      return {
        screen: { name: 'form', buyerRef: data.buyerRef, reason: request.reason, handBack: !request.items },
        pageUrl: data.checkoutUrl,
        decided: basketIn({ ...request, checkoutId: data.checkoutId }),
      };
    }
    case 'cart': {
      const decided = basketIn({ ...input, items: data.lines, discountCode: data.discountCode });
      return {
        screen: { name: 'cart' },
        decided,
        pricing: decided && { request: pricingRequest(decided), quote: data },
      };
    }
    case 'order':
      return afterLink(data, input, meta.bill as Bill);
    case 'find':
      return { screen: { name: 'find' } };
    case 'tracking':
      return {
        screen: { name: 'order', invoiceNumber: data.invoiceNumber },
        // The server calls an order paid only once PayU has verified it.
        order: { ...data, bill: meta.bill as Bill, tracking: data, verified: data.status === 'paid' },
      };
    default:
      return { screen: { name: 'catalog' } };
  }
}
