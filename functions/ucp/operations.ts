// The operations, which REST and MCP only spell differently.
import * as z from 'zod';
import { spendWrite } from '../merchants/quota';
import { parseInput } from '../platform/parse-input';
import { type Capability, fullName } from './capabilities';
import { getProduct, lookupCatalog, searchCatalog } from './catalog';
import {
  cancelCheckout,
  createCheckout,
  findCheckout,
  getCheckout,
  type Outcome,
  updateCheckout,
} from './checkout';
import { sentDetails, SUSPENDED, withDetails } from './checkout-reply';
import { detailsSentIn } from './checkout-request';
import type { ShopContext, UcpContext } from './context';
import { errorMessage, errorReply, ProtocolError } from './errors';
import { runOnce } from './idempotency';
import { type CheckoutRequest, checkoutSchema, lookupSchema, productSchema, searchSchema } from './requests';

/** As deep as any arguments go: `checkout.fulfillment.methods[0].destinations[0].postal_code`. */
const MAX_DEPTH = 7;
const MAX_KEY_LENGTH = 255;

export interface Call {
  profileUrl: unknown;
  idempotencyKey: unknown;
  /** As an MCP tool takes them: `id`, and `catalog` or `checkout`. */
  args: unknown;
}

interface Definition<Input extends z.ZodObject> {
  /** The MCP tool's. */
  name: string;
  /** The REST method, and the path after the endpoint. */
  route: string;
  capability: Capability;
  description: string;
  input: Input;
  /** Set for a write. */
  idempotencyKey?: 'optional' | 'required';
  /** A buyer who has paid must still be able to see it. */
  whileSuspended?: true;
  run(context: UcpContext, input: z.output<Input>, write: Write): Promise<object>;
}

export type Operation = Definition<z.ZodObject>;
/** Runs a change to the checkout `id`, or with none to a new one, under the request's idempotency key. */
type Write = (id: string | undefined, change: (id: string) => Promise<Outcome>) => Promise<object>;

const define = <Input extends z.ZodObject>(definition: Definition<Input>): Operation => definition;

const id = z
  .string()
  .max(100)
  .describe("The checkout's. Keep it secret: it reads the details that were sent.");

export const OPERATIONS: Operation[] = [
  define({
    name: 'search_catalog',
    route: 'POST /catalog/search',
    capability: 'catalog.search',
    description: 'Find products by words, category or price.',
    input: z.object({ catalog: searchSchema.default({}) }),
    run: (context, { catalog }) => searchCatalog(context, catalog),
  }),
  define({
    name: 'lookup_catalog',
    route: 'POST /catalog/lookup',
    capability: 'catalog.lookup',
    description: 'Read several products or variants by id.',
    input: z.object({ catalog: lookupSchema }),
    run: (context, { catalog }) => lookupCatalog(context, catalog),
  }),
  define({
    name: 'get_product',
    route: 'POST /catalog/product',
    capability: 'catalog.lookup',
    description: 'Read one product with its options, and narrow them to a variant.',
    input: z.object({ catalog: productSchema }),
    run: (context, { catalog }) => getProduct(context, catalog),
  }),
  define({
    name: 'create_checkout',
    route: 'POST /checkout-sessions',
    capability: 'checkout',
    description: 'Price a cart and start a checkout. The buyer pays at its continue_url.',
    input: z.object({ checkout: checkoutSchema }),
    idempotencyKey: 'optional',
    run: (context, { checkout }, write) =>
      write(undefined, (newId) => createCheckout(context, newId, checkout)),
  }),
  define({
    name: 'get_checkout',
    route: 'GET /checkout-sessions/{id}',
    capability: 'checkout',
    description: 'See where a checkout stands. It is paid only when its status is "completed".',
    input: z.object({ id }),
    whileSuspended: true,
    async run(context, input) {
      const { view, sent } = await getCheckout(context, input.id);
      return withDetails(view, input.id, sent);
    },
  }),
  define({
    name: 'update_checkout',
    route: 'PUT /checkout-sessions/{id}',
    capability: 'checkout',
    description: 'Replace the whole checkout. A payment link that the buyer has open stops working.',
    input: z.object({ id, checkout: checkoutSchema }),
    idempotencyKey: 'optional',
    run: (context, input, write) => write(input.id, () => updateCheckout(context, input.id, input.checkout)),
  }),
  define({
    name: 'complete_checkout',
    route: 'POST /checkout-sessions/{id}/complete',
    capability: 'checkout',
    description: 'Takes no payment, and only returns the checkout: the buyer pays at its continue_url.',
    input: z.object({ id }),
    idempotencyKey: 'required',
    whileSuspended: true,
    run: (context, input, write) => write(input.id, () => getCheckout(context, input.id)),
  }),
  define({
    name: 'cancel_checkout',
    route: 'POST /checkout-sessions/{id}/cancel',
    capability: 'checkout',
    description: 'Cancel an unpaid checkout, with its payment link.',
    input: z.object({ id }),
    idempotencyKey: 'required',
    whileSuspended: true,
    run: (context, input, write) => write(input.id, () => cancelCheckout(context, input.id)),
  }),
];

function checkKey({ idempotencyKey: need }: Operation, key: unknown): string | undefined {
  if (need === 'optional' && !key) return undefined;
  if (typeof key === 'string' && key && key.length <= MAX_KEY_LENGTH) return key;
  throw new ProtocolError(
    'invalid_request',
    `Give an idempotency key of at most ${MAX_KEY_LENGTH} characters: in Idempotency-Key, or over MCP in meta["idempotency-key"].`,
  );
}

/** Negotiates with the platform, then runs the operation. A protocol failure is thrown. */
export async function perform(shop: ShopContext, operation: Operation, call: Call): Promise<object> {
  const { merchant, log } = shop;
  const { name, capability } = operation;
  const platform = await shop.findPlatform(call.profileUrl, () => spendWrite(shop));
  if (!platform.capabilities.includes(capability)) {
    const content = `The platform's profile does not list ${fullName(capability)} at this version.`;
    return errorReply([errorMessage('capabilities_incompatible', content)]);
  }
  if (merchant.status !== 'active' && !operation.whileSuspended) return errorReply([SUSPENDED]);
  const context = { ...shop, platform };
  const input = parseInput(operation.input, call.args, MAX_DEPTH);

  const write: Write = async (givenId, change) => {
    const key = checkKey(operation, call.idempotencyKey);
    await spendWrite(shop);
    const { view, sent, isEcho, isReplay, newId } = await runOnce(
      context,
      { operation: name, key, request: input },
      (newId) => change(givenId ?? newId),
    );
    const ownId = givenId ?? newId;
    if (!isReplay) return withDetails(view, ownId, sent);
    // A stored reply holds no details, but a replayed request has the same ones.
    if (isEcho) return withDetails(view, ownId, detailsSentIn(context, input.checkout as CheckoutRequest));
    const checkout = await findCheckout(context, ownId);
    return withDetails(view, ownId, checkout && (await sentDetails(context, checkout)));
  };
  const reply = await operation.run(context, input, write);
  log.info('UCP answered', { operation: name });
  return reply;
}
