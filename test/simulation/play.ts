// Runs in a process of its own: plays the seeds that it is given, and reports to its parent.
import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import { DAY, MINUTE, SECOND } from '../../functions/platform/clock';
import { codeViolations } from './discounts';
import { emailViolations } from './email-invariants';
import { finalViolations, onePayableLinkPerPurchase } from './invariants';
import { invoiceViolations } from './invoice-invariants';
import { COUNTED } from './merchant';
import { createRandom } from './random';
import { createShopper } from './shopper';
import { stockViolations } from './stock-invariants';
import { storeViolations } from './store';
import { createWorld } from './world';

const RUN_MS = 8 * DAY;

/** One buyer, or a few who race for one item and return to it, while the merchant sends its feed again. */
function trade(world, seen) {
  const { random, timeline, merchant } = world;
  for (let feeds = random.between(0, 3); feeds > 0; feeds--) {
    const recounted = random.chance(0.5);
    timeline.after(random.between(1, random.pick([MINUTE, 10 * MINUTE])), () =>
      merchant.sendFeed({ recounted }),
    );
  }
  const shop = (name, plan) => createShopper(world, seen, name).shop(plan);
  if (random.chance(0.7)) return shop('only', { moves: random.between(1, 5) });

  const cart = [{ productId: COUNTED[0], quantity: random.between(1, 2) }];
  const atTheStart = timeline.sleep(20 * SECOND);
  const names = ['first', 'second', 'third'].slice(0, random.between(2, 3));
  return Promise.all(names.map((name) => shop(name, { cart, atTheStart, moves: random.between(0, 2) })));
}

async function play(seed) {
  const [calls, faults] = [{}, []];
  const world = await createWorld(createRandom(seed), {
    hasStore: seed % 4 === 0,
    onCall: (site) => (calls[site] = (calls[site] ?? 0) + 1),
    onFault: (site, fault) => faults.push(`${site} / ${fault}`),
  });
  // Refs and invoice numbers decide shards and retry jitter, so they are seeded too. Not before the world is set
  // up: dynalite draws an id for each request, and waiting for its tables takes a varying number of them.
  crypto.randomBytes = createRandom(-seed).bytes;
  syncBuiltinESMExports();
  /** What the buyers saw: the details and the purchase behind each ref, and each answered request for a link. */
  const seen = { details: new Map(), purchases: new Map(), pendingUntil: new Map(), links: [] };
  world.afterPayuCall = () => world.violations.push(...onePayableLinkPerPurchase(world, seen));

  let hasLeft = false;
  void trade(world, seen).then(() => (hasLeft = true));
  await world.timeline.runUntil(world.timeline.now() + RUN_MS);
  const violations = [
    ...world.violations,
    ...finalViolations(world, seen),
    ...(await stockViolations(world, seen)),
    ...(await codeViolations(world, seen)),
    ...(await invoiceViolations(world)),
    ...emailViolations(world, seen),
    ...storeViolations(world),
    ...(hasLeft ? [] : ['A buyer is still waiting.']),
  ];
  const orders = world.aws.orders();
  return {
    seed,
    calls,
    faults,
    violations: [...new Set(violations)],
    switches: world.payu.switches,
    orders: orders.length,
    moves: orders.flatMap(({ history }) =>
      history.slice(1).map(({ trigger }, at) => `${history[at].state} ${trigger}`),
    ),
    captures: world.payu.attempts().filter(({ state }) => state === 'captured').length,
    state:
      violations.length > 0 ? { orders, ledger: world.payu.links(), received: world.received } : undefined,
  };
}

for (const seed of JSON.parse(process.argv[2])) {
  const result = await play(seed);
  await new Promise((resolve) => process.send(result, resolve));
}
process.disconnect();
