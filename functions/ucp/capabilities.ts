import type { Merchant } from '../merchants/merchant';
import { ucpUrl } from '../merchants/urls';

export const UCP_VERSION = '2026-08-25';

const CAPABILITIES = {
  'catalog.search': { spec: 'shopping/catalog/search', extends: undefined },
  'catalog.lookup': { spec: 'shopping/catalog/lookup', extends: undefined },
  checkout: { spec: 'shopping/checkout', extends: undefined },
  fulfillment: { spec: 'fulfillment', extends: 'checkout' },
  discount: { spec: 'discount', extends: 'checkout' },
} as const;

export type Capability = keyof typeof CAPABILITIES;

const NAMES = Object.keys(CAPABILITIES) as Capability[];
const PUBLISHED_AT = `https://ucp.dev/${UCP_VERSION}`;

export const fullName = (name: Capability): string => `dev.ucp.shopping.${name}`;

/** Those of ours that the platform lists at our version. */
export function sharedCapabilities(listed: Record<string, { version: string }[]>): Capability[] {
  return NAMES.filter((name) => listed[fullName(name)]?.some(({ version }) => version === UCP_VERSION));
}

/** A reply's `ucp` member, which names the operation's capability and its active extensions. */
export function replyHeader(capability: Capability, active: Capability[]): object {
  const relevant = active.filter((name) => name === capability || CAPABILITIES[name].extends === capability);
  return {
    version: UCP_VERSION,
    status: 'success',
    capabilities: Object.fromEntries(relevant.map((name) => [fullName(name), [{ version: UCP_VERSION }]])),
    ...(capability === 'checkout' && { payment_handlers: {} }),
  };
}

/** The document at `/.well-known/ucp`. It has no payment handlers, since the buyer pays on our page. */
export function businessProfile(merchant: Merchant, publicUrl: string): object {
  const service = (transport: string, path: string, schema: string): object => ({
    version: UCP_VERSION,
    transport,
    endpoint: ucpUrl(merchant, publicUrl) + path,
    spec: `${PUBLISHED_AT}/specification/overview`,
    schema: `${PUBLISHED_AT}/services/shopping/${schema}`,
  });
  const capabilities = NAMES.map((name) => {
    const { spec, extends: parent } = CAPABILITIES[name];
    const entry = {
      version: UCP_VERSION,
      spec: `${PUBLISHED_AT}/specification/${spec}`,
      schema: `${PUBLISHED_AT}/schemas/shopping/${name.replace('.', '_')}.json`,
      extends: parent && fullName(parent),
    };
    return [fullName(name), [entry]] as const;
  });
  return {
    ucp: {
      version: UCP_VERSION,
      services: {
        'dev.ucp.shopping': [
          service('rest', '', 'rest.openapi.json'),
          service('mcp', '/mcp', 'mcp.openrpc.json'),
        ],
      },
      capabilities: Object.fromEntries(capabilities),
      payment_handlers: {},
    },
  };
}
