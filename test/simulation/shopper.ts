import { HOUR, MINUTE, SECOND } from '../../functions/platform/clock';
import { isPayable, refundable } from '../../local/payu/ledger';
import { COUNTED, PRICES, SIZES } from './merchant';

const PASSING_ERRORS = ['NO_ANSWER', 'INTERNAL_ERROR', 'PAYU_API_ERROR'];

/** An impatient buyer and their assistant, with the bank and the merchant's dashboard behind them. */
export function createShopper(world, seen, name) {
  const { timeline, random, payu, violations } = world;
  const session = random.chance(0.3) ? name : undefined;
  const callTool = (tool, args) => world.callTool(tool, args, session);
  /** This buyer's answered requests for a link. */
  const links = [];
  let buyerRef, checkoutId, items;
  /** Stands for what the buyer means to pay for once, through any number of refs and links. */
  let purchase = {};
  let serial = 0;
  let code = world.code;

  async function persist(tool, args) {
    for (let tries = 1; ; tries++) {
      const answer = await callTool(tool, args);
      if (tries === 4 || !PASSING_ERRORS.includes(answer.errorCode)) return answer;
      await timeline.sleep(random.between(SECOND, 20 * SECOND));
    }
  }

  async function fillForm() {
    const address = {
      line1: `Private Road ${name} ${++serial}`,
      city: 'Pune',
      state: 'Maharashtra',
      postalCode: '411001',
      country: 'IN',
    };
    const email = `Private.${name}.${serial}@shop.example`;
    const details = { firstName: 'Private', email, phone: '9876543210', address };
    const mine = purchase;
    const form = buyerRef ? { buyerRef } : await persist('requestBuyerDetails', { items, checkoutId });
    if (!form.buyerRef || mine !== purchase) return;
    // The form opens in another checkout once the one that it named is paid, or if it named none.
    if (form.checkoutId && form.checkoutId !== checkoutId) [checkoutId, purchase] = [form.checkoutId, {}];
    const filledFor = purchase;
    const earlier = links.filter(({ args }) => seen.purchases.get(args.buyerRef) === filledFor);
    const answer = await persist('submitBuyerDetails', { ...details, buyerRef: form.buyerRef });
    const shipsElsewhere = ({ args, invoiceNumber }) =>
      args.buyerRef !== answer.buyerRef && isPayable(payu.link(invoiceNumber), timeline.now());
    if (answer.buyerRef && earlier.some(shipsElsewhere))
      violations.push('A link to a replaced address can be paid.');
    if (answer.buyerRef) seen.details.set(answer.buyerRef, details);
    if (answer.buyerRef) seen.purchases.set(answer.buyerRef, filledFor);
    if (filledFor === purchase && (answer.buyerRef || answer.errorCode === 'BUYER_REF_INVALID'))
      buyerRef = answer.buyerRef;
  }

  async function askForLink(args) {
    const answer = await persist('createPaymentLink', args);
    // A buyer whose code is refused goes on without it, and may try it again with another cart.
    if (answer.field === 'discountCode') code = undefined;
    const earlier = links.find((link) => link.args === args);
    if (answer.paymentLink) for (const list of [links, seen.links]) list.push({ args, ...answer });
    if (earlier && earlier.paymentLink !== (answer.paymentLink ?? earlier.paymentLink))
      violations.push('One key gave two links.');
    return answer;
  }

  function newRequest() {
    const expiryMinutes = payu.switches.minimumExpiryMinutes + random.pick([2, 2, 2, 5, 40]);
    const amount = items.reduce((total, { productId, quantity }) => total + PRICES[productId] * quantity, 0);
    return {
      items,
      buyerRef: buyerRef ?? 'br_none',
      amount: amount - (code?.amount ?? 0),
      discountCode: code?.code,
      expiryMinutes,
      idempotencyKey: `${name}-${++serial}`,
    };
  }

  /** PayU's side acts on the timeline too, so that it interleaves with the handlers. */
  const atPayu = (ms, act) => timeline.after(ms, act);

  function followUp(attempt) {
    const { payuId } = attempt;
    const isPending = ['pending', 'auth', 'in progress'].includes(attempt.state);
    if (isPending) seen.pendingUntil.set(payuId, Infinity);
    else if (seen.pendingUntil.get(payuId) === Infinity) seen.pendingUntil.set(payuId, timeline.now());
    if (isPending && random.chance(0.95)) {
      const outcome = random.pick(['success', 'success', 'failure']);
      atPayu(random.between(SECOND, random.pick([MINUTE, HOUR, 30 * HOUR])), async () =>
        followUp(await payu.settle(payuId, { outcome })),
      );
    }
    if (attempt.state === 'captured' && random.chance(0.25)) {
      atPayu(random.between(SECOND, random.pick([MINUTE, 20 * HOUR])), async () => {
        const amount = random.pick([refundable(attempt), 1000]);
        if (amount > 0 && amount <= refundable(attempt)) await payu.refund(payuId, { amount });
        followUp(attempt);
      });
    }
  }

  function pay({ invoiceNumber, amount }, force) {
    atPayu(random.between(1, force ? random.pick([MINUTE, HOUR, 30 * HOUR]) : 2 * SECOND), async () => {
      const link = payu.link(invoiceNumber);
      if (!force && !isPayable(link, timeline.now())) return;
      const outcome = random.pick([
        'success',
        'success',
        'success',
        'success',
        'failure',
        'failure',
        'pending',
        'authorised',
      ]);
      const oddities = { amount: random.chance(0.12) ? amount - 1 : amount, fee: random.pick([0, 0, 236]) };
      followUp(await payu.pay(invoiceNumber, { outcome, force, ...oddities }));
      if (outcome === 'failure' && random.chance(0.6)) pay({ invoiceNumber, amount }, false);
      if (link.successUrl && random.chance(0.3)) void world.openPage(link.successUrl);
      if (random.chance(0.4))
        timeline.after(random.between(1, 10 * SECOND), () => void verify({ invoiceNumber, amount }));
    });
  }

  async function verify({ invoiceNumber, amount }) {
    const { status } = await callTool('verifyPayment', { invoiceNumber });
    const isCaptured = payu
      .link(invoiceNumber)
      .attempts.some((each) => each.state === 'captured' && each.amount === amount);
    if (status === 'success' && !isCaptured)
      violations.push('verifyPayment said success with no capture of the right amount.');
  }

  function drawCart() {
    const line = (productId) => ({
      productId,
      variantId: productId === 'cap' ? random.pick(SIZES) : undefined,
      quantity: random.pick([1, 1, 2, 3]),
    });
    const productId = random.chance(0.15) ? 'salt' : random.pick([...COUNTED, 'tea']);
    return [line(productId), ...(random.chance(0.2) ? [line('cap')] : [])];
  }

  function changeCart() {
    items = drawCart();
    code = world.code && random.chance(0.7) ? world.code : undefined;
    return askForLink(newRequest());
  }

  function askSeveralTimesAtOnce() {
    const request = newRequest();
    return Promise.all([
      askForLink(request),
      askForLink(request),
      random.chance(0.5) ? askForLink(newRequest()) : changeCart(),
    ]);
  }

  const changeAddress = () => fillForm().then(() => askForLink(newRequest()));

  /** The old link's page is still open in another tab. */
  async function payOldAndNew(change) {
    const old = links.at(-1);
    await change();
    pay(links.at(-1), false);
    pay(old, true);
  }

  const MOVES = [
    () => pay(links.at(-1), false),
    () => pay(links.at(-1), false),
    () => pay(links.at(-1), false),
    () => pay(random.pick(links), true),
    () => pay(random.pick(links), true),
    () => verify(random.pick(links)),
    () => callTool('getPaymentLinkStatus', { invoiceNumber: links.at(-1).invoiceNumber }),
    () => callTool('cancelPaymentLink', { invoiceNumber: links.at(-1).invoiceNumber }),
    () => callTool('getCheckout', { checkoutId }),
    changeAddress,
    () => askForLink(newRequest()),
    changeCart,
    askSeveralTimesAtOnce,
    () => payOldAndNew(changeCart),
    () => payOldAndNew(changeAddress),
  ];

  /** `atTheStart` resolves when all the buyers are to ask for their first links. */
  async function shop({ cart, atTheStart, moves }) {
    items = cart ?? drawCart();
    await Promise.all([fillForm(), atTheStart]);
    await (random.chance(0.4) ? askSeveralTimesAtOnce() : askForLink(newRequest()));
    for (let left = moves; left > 0; left--) {
      const move = links.length > 0 ? random.pick(MOVES)() : changeCart();
      // Often the next move starts while this one is still running.
      if (random.chance(0.5)) await move;
      await timeline.sleep(random.between(1, random.pick([SECOND, 10 * SECOND, 4 * MINUTE])));
    }
    if (links.length > 0 && random.chance(0.8)) pay(links.at(-1), false);
    await timeline.sleep(random.between(MINUTE, 20 * HOUR));
    for (const args of new Set(links.map((link) => link.args))) {
      const { errorCode } = await askForLink(args);
      if (errorCode && !PASSING_ERRORS.includes(errorCode))
        violations.push(`A replayed key was answered with ${errorCode}.`);
    }
  }

  return { shop };
}
