import { createBuyerCipher } from '../../functions/buyers/cipher';
import { newBuyerKey } from '../../functions/discounts/buyer-hash';
import { paidUses, readDiscount, writeDiscount } from '../../functions/discounts/store';
import { openTable } from '../../functions/platform/table';

/** In some runs the shop has one code. Every buyer gives the same email, so once per buyer means once. */
export async function addCode(random, runtime, merchant) {
  if (random.chance(0.6)) return undefined;
  const maxUses = random.pick([1, 1, 1, 2, undefined]);
  const terms = { code: 'SAVE', amount: 1000, maxUses, oncePerBuyer: random.chance(0.2) };
  const orders = openTable(runtime, 'orders');
  const key = terms.oncePerBuyer ? await newBuyerKey(createBuyerCipher(runtime), 'shop', 'SAVE') : undefined;
  await writeDiscount({ orders, clock: runtime.clock }, merchant, terms, key);
  return {
    ...terms,
    limit: terms.oncePerBuyer ? 1 : (maxUses ?? Infinity),
    readUses: async () => (await readDiscount(orders, 'shop', 'SAVE')).uses,
  };
}

const overLimitEvent = ({ events }) => events.find(({ reason }) => reason === 'discount_over_limit');

/** Run once everything has had days to settle. */
export async function codeViolations({ aws, code, received, isCalm }, seen) {
  if (!code) return [];
  const paid = aws.orders().filter(({ paidAt, bill }) => paidAt && bill.discountCode);
  const flagged = paid.filter((order) => received.some(({ id }) => id === overLimitEvent(order)?.id));
  const purchaseOf = ({ buyerRef }) => seen.purchases.get(buyerRef);
  const wasOnTime = (order) =>
    !order.closedAt &&
    overLimitEvent(order).at < order.expiresAt &&
    !paid.some((other) => other !== order && purchaseOf(other) === purchaseOf(order));
  const uses = await code.readUses();
  return [
    paid.length - flagged.length > code.limit && 'A code was used past its limit.',
    flagged.some(wasOnTime) && 'A payment on a live link found its code used up.',
    paidUses(uses) !== paid.length &&
      `A code was paid for ${paid.length} times and counted ${paidUses(uses)}.`,
    isCalm && [...uses.entries.values()].some(({ until }) => until) && 'A hold on a code was never released.',
  ].filter(Boolean);
}
