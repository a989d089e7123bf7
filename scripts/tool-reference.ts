import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { WIDGET_FLAG } from '../functions/mcp/arguments';
import { MAX_BODY_BYTES } from '../functions/mcp/endpoint';
import { WIDGET_RESOURCES } from '../functions/mcp/widget-resource';
import type { ErrorCode } from '../functions/platform/errors';
import { FUNCTIONS } from '../functions/platform/topology';
import { MAX_CART_LINES, MAX_QUANTITY } from '../functions/pricing/cart';
import { DESCRIPTORS } from './describe-tools';
import { fieldRows, type Shape, table } from './schema-tables';

const ERRORS: Record<ErrorCode, string> = {
  INVALID_INPUT:
    'Arguments fail the schema, a variant is needed, or free text holds a card number. Adds `field`',
  MERCHANT_NOT_FOUND:
    'The key is unknown. Methods other than `tools/call` get a JSON-RPC error that names it',
  MERCHANT_INACTIVE:
    'The merchant is suspended; status and verify still answer. Other methods get the same kind of JSON-RPC error',
  PRODUCT_NOT_FOUND: 'No such product or variant',
  PRODUCT_OUT_OF_STOCK: 'Sold out, or more than `stockQuantity`',
  AMOUNT_MISMATCH: "`amount` is not the server's total. Adds `expectedAmount`",
  DUPLICATE_IDEMPOTENCY_KEY: 'The key was used with other arguments',
  BUYER_REF_INVALID:
    "The ref is unknown, unfilled, expired, replaced, spent, or another conversation's. A spent one adds `reason`: `already_paid`",
  PAYU_AUTH_FAILED: "PayU refused the merchant's credentials",
  PAYU_API_ERROR: 'Any other failure at PayU. Retry with the same idempotency key',
  INVOICE_NOT_FOUND: 'This merchant has no such order',
  ORDER_NOT_ALLOWED:
    'Adds `reason`: `order_limits`, `address_not_served`, `weight_unknown` or `payment_under_way`',
  DISCOUNT_INVALID: 'The [code](discounts.md) is unknown, over, or does not suit the cart or the buyer',
  RATE_LIMITED: 'A [quota](orders.md#quotas) is spent. Adds `retryAfterSeconds`',
  INTERNAL_ERROR: 'Anything else. The message has a reference to look for in the log',
};

const META = [
  [
    '`viewId`, `answeredAt`',
    'Every tool',
    'New for each result, so a widget can tell a remount from a new result that looks the same',
  ],
  [
    '`productsById`',
    '`listProducts`',
    "The page's products with all their variants, up to 192 KB in all. Ask `getProduct` for one that is left out",
  ],
  [
    '`categories`, `lastSyncedAt`',
    '`listProducts`',
    "The catalog's largest categories, and when it was last synced (or null)",
  ],
  ['`changedAt`', '`getCheckout`', 'When the checkout last changed, in epoch milliseconds like `answeredAt`'],
  ['`earlierCheckoutId`', '`requestBuyerDetails`', "The conversation's checkout before this one"],
  ['`checkoutUrl`', '`saveCart`', 'The [hosted checkout](hosted-checkout.md) of that cart'],
  ['`reason`, `items`', '`requestBuyerDetails`', 'Its arguments'],
  ['`bill`', 'The link, payment and order tools', "The order's lines and totals, as `quoteCart` gives them"],
  [
    '`postalPrefixes`',
    '`getStoreInfo`',
    'By fulfilment option id, the postal prefixes served. An option that is absent serves all',
  ],
  [
    '`takesGstin`, `sendsEmails`',
    '`getStoreInfo`',
    'Whether the shop issues GST invoices, and emails its buyers',
  ],
];

const ROUTES: Partial<Record<string, string>> = {
  '/mcp': 'The connector. POST only; other methods get 405, and a foreign `Host` or `Origin` 403',
  '/.well-known/oauth-protected-resource': 'The same as the next, for hosts that look here first',
  '/.well-known/oauth-protected-resource/mcp': 'Metadata for [sign-in](merchants.md#sign-in), or 404',
  '/payu/notify': "PayU's webhook, for `?merchantKey=` or the event's `key`. A bad hash gets 401",
  '/pay/{rest+}': '`payUrl`: seller, lines, total, state and a button, which asks PayU before it leads there',
  '/payu/return/{rest+}': 'Where PayU sends the buyer back. It believes nothing that it is sent',
  '/console': '[The console](console.md)',
  '/console/{rest+}': 'Its other pages',
  '/merchant/v1/{rest+}': '[The merchant API](merchant-api.md)',
  '/checkout/{rest+}': '`checkoutUrl`: the [hosted checkout](hosted-checkout.md)',
  '/orders/{merchantKey}': 'A form that emails a buyer the links to their orders',
  '/store/webhook': 'Signed news of [orders in a store](store-orders.md), for `?merchantKey=`',
  '/.well-known/ucp': "[UCP](ucp.md) discovery, for the host's merchant",
  '/ucp/{rest+}': 'UCP over REST and MCP',
  '/health': 'Liveness and version',
  '/.well-known/openai-apps-challenge': "The `openaiChallenge` of the hostname's merchant",
  '/catalog/webhook': 'Signed catalog change events, for `?merchantKey=`',
};

function toolSection({ name, description, annotations = {}, inputSchema, outputSchema }: Tool): string {
  const inputs = fieldRows(inputSchema as Shape).filter(([field]) => !field?.includes(WIDGET_FLAG));
  const hints = Object.entries(annotations).map(([hint, value]) => `\`${hint}: ${value}\``);
  return [
    `### ${name}`,
    description,
    hints.join(', '),
    inputs.length > 0 ? table(['Argument', 'Type', 'Notes'], inputs) : 'It takes no arguments.',
    table(['Result', 'Type', 'Notes'], fieldRows((outputSchema as Shape).anyOf?.[0] ?? {})),
  ].join('\n\n');
}

function routeRows(): string[][] {
  return Object.entries(FUNCTIONS).flatMap(([name, { routes = [] }]) =>
    routes.map(({ method, path }) => {
      const purpose = ROUTES[path];
      if (!purpose) throw new Error(`Describe the route ${path} in scripts/tool-reference.ts.`);
      return [`\`${method} ${path}\``, name, purpose];
    }),
  );
}

export function toolReference(): string {
  return [
    '# Tool reference',
    '`npm run docs` writes this page from the schemas.',
    'The connector is stateless Streamable HTTP with JSON replies. The merchant comes from the URL, never from an argument. Money is an integer in minor units (`24900` is ₹249), and times are ISO 8601.',
    '## Tools',
    'A result has `structuredContent` (listed here, and seen by the model), `content` (text that is enough with no widget) and `_meta` (bulk for the widget). `?` marks what may be absent.',
    ...DESCRIPTORS.map(toolSection),
    '## Widget data',
    "Beside the descriptor's `openai/*` keys, a result's `_meta` holds these. The model does not see them.",
    table(['Key', 'From', 'Is'], META),
    '## Errors',
    'A failure sets `isError`, and its `structuredContent` is `{ok: false, errorCode, message}`. The widget adds `fromWidget: true` to its own calls, and gets that without `isError`, since ChatGPT would pass it only the text. A blank or null argument counts as absent.',
    table(
      ['Code', 'When'],
      Object.entries(ERRORS).map(([code, when]) => [`\`${code}\``, when]),
    ),
    '## Limits',
    table(
      ['What', 'Limit'],
      [
        ['A request', `${MAX_BODY_BYTES / 1024} KB and one JSON-RPC message; no batches`],
        ['A call', `${FUNCTIONS.mcp.timeoutSeconds} seconds`],
        ['A cart', `${MAX_CART_LINES} lines, ${MAX_QUANTITY} of each`],
        ['An order', "At least one whole unit of its currency, and within the merchant's `orderRules`"],
        ['Refs, idempotency keys and quotas', 'See [Orders](orders.md)'],
      ],
    ),
    '## Resources',
    table(
      ['URI', 'Type', 'Holds'],
      [
        ...WIDGET_RESOURCES.map(({ uri, mimeType, name }) => [`\`${uri}\``, `\`${mimeType}\``, name]),
        ['`merchant://capabilities`', '`application/json`', '`capabilities` of `getStoreInfo`'],
        ['`merchant://fulfillment/options`', '`application/json`', '`fulfillment` of `getStoreInfo`'],
        ['`merchant://order/rules`', '`application/json`', '`orderRules` of `getStoreInfo`'],
      ],
    ),
    '## HTTP routes',
    table(['Route', 'Function', 'Does'], routeRows()),
  ].join('\n\n');
}
