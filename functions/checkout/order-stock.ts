import { checkHolderShare, holdUse, releaseUse, type UsesView } from '../discounts/holds';
import { checkHoldLimits, holdersOf, readHolderPool } from '../inventory/hold-limits';
import { HOLD_GRACE_MS, releaseHolds, type StockView, takeHolds } from '../inventory/holds';
import { allowMerging, recordReceipt } from '../inventory/sales';
import { type InventoryDeps, type Stock, stockLinesOf } from '../inventory/stock';
import type { OrderDeps } from '../orders/deps';
import { isOpen, type Order, receiptOf } from '../orders/order';
import { changeOrder } from '../orders/store';
import { ShopError } from '../platform/errors';
import { allOrFirstFailure } from '../platform/parallel';
import type { Pool } from '../platform/pool';
import type { Cart } from '../pricing/cart';
import type { CheckoutContext } from './context';

/** What this caller and its address hold already. A cart with no counted item needs no look. */
export function readHolders(
  context: CheckoutContext,
  items: Cart,
  stock: Map<string, Stock>,
): Promise<Pool[]> {
  const { merchant, caller, sourceIp, sessionHash } = context;
  const isCounted = stockLinesOf(items, stock).length > 0;
  const quotas = { ...context.quotas, ...merchant.quotas };
  const holders = isCounted ? holdersOf(quotas, sourceIp, caller === sourceIp ? sessionHash : caller) : [];
  return Promise.all(holders.map((holder) => readHolderPool(context.products, merchant.merchantKey, holder)));
}

/** What a new order for this cart must hold. It refuses a caller that may hold no more. */
export function holdsFor(
  items: Cart,
  { stock, holders, ownOrders }: StockView,
  code: UsesView | undefined,
  now: number,
): Order['holds'] {
  const lines = stockLinesOf(items, stock);
  const isCodeLimited = code && (code.uses.limit < Infinity || code.buyerUses.length > 0);
  if (lines.length === 0 && !isCodeLimited) return undefined;
  if (code) checkHolderShare(code, now);
  checkHoldLimits(holders, lines, ownOrders, now);
  return { lines, holders: holders.map(({ sk }) => sk) };
}

/** For the holder of the order's lease, who releases the holds if this throws. */
export async function holdStock(context: CheckoutContext, order: Order, view: StockView): Promise<void> {
  const [short] = await takeHolds(context, order, view);
  if (!short) return;
  const { lines } = order.bill;
  const index = lines.findIndex(
    ({ productId, variantId }) => productId === short.productId && (!short.pool || variantId === short.pool),
  );
  const outcome =
    short.units > 1 ? 'sold out in that quantity, so please order fewer or' : 'sold out, so please';
  throw new ShopError(
    'PRODUCT_OUT_OF_STOCK',
    `"${lines[index]?.name}" has just ${outcome} choose something else.`,
    {
      field: `items.${index}`,
    },
  );
}

/** As `holdStock`, for a use of the order's code. */
export async function holdCode(
  context: CheckoutContext,
  order: Order,
  code: UsesView | undefined,
): Promise<void> {
  const { invoiceNumber, expiresAt, leaseUntil: lease, holds } = order;
  if (code && holds) await holdUse(context, { invoiceNumber, until: expiresAt + HOLD_GRACE_MS, lease }, code);
}

/** Gives back the order's stock and its use of a code. With `lease`, only what that attempt at a link took. */
export async function releaseAll(
  deps: OrderDeps & InventoryDeps,
  order: Order,
  lease?: number,
): Promise<void> {
  if (order.holds)
    await allOrFirstFailure([releaseHolds(deps, order, lease), releaseUse(deps, order, lease)]);
}

/** Releases a dead link's holds, and notes that the merchant has a paid order. The order is due until it is done. */
export async function updateStockFor(deps: OrderDeps & InventoryDeps, seen: Order): Promise<Order> {
  const { paidAt, sales } = seen;
  if (seen.holds && paidAt === undefined && !isOpen(seen)) {
    await releaseAll(deps, seen);
    return (await changeOrder(deps.orders, seen, (order) => order.holds && { ...order, holds: undefined }))
      .order;
  }
  const receipt = receiptOf(seen);
  if (!sales || paidAt === undefined) return seen;
  if (!receipt) {
    await allowMerging(deps, seen, sales, 'sale');
    return seen;
  }
  await recordReceipt(deps, { ...seen, paidAt }, sales, receipt);
  const { order } = await changeOrder(
    deps.orders,
    seen,
    (each) => each.sales && { ...each, sales: undefined },
  );
  await allowMerging(deps, order, sales, 'received');
  return order;
}

/** Puts the units back on sale before the caller is answered. If it fails, the order worker does it. */
export async function releaseHoldsNow(context: CheckoutContext, closed: Order): Promise<void> {
  if (closed.paidAt !== undefined) return;
  await updateStockFor(context, closed).catch(() =>
    context.log.warn('Could not release the holds, which wait for the next tick', {
      invoiceNumber: closed.invoiceNumber,
    }),
  );
}
