import type {
  CallToolResult,
  Implementation,
  ListResourcesResult,
  ListToolsResult,
  ReadResourceResult,
} from '@modelcontextprotocol/sdk/types.js';
import { toShopError } from '../platform/error-boundary';
import { onFirstUse } from '../platform/first-use';
import { sha256 } from '../platform/hash';
import { VERSION } from '../platform/version';
import { toolDescriptors } from './descriptors';
import type { ResourceContext } from './resources';
import { RPC_ERRORS, RpcError } from './rpc';
import type { ToolContext } from './tool';

export interface ServerContext extends Omit<ToolContext, 'caller' | 'sessionHash'>, ResourceContext {
  /** From the access token, where the merchant requires sign-in. */
  verifiedSubject: string | undefined;
}

/** What the server does, in every revision of the protocol. */
export interface Methods {
  info: Implementation;
  listTools(): ListToolsResult;
  callTool(request: { params: { name: string; _meta?: Record<string, unknown> } }): Promise<CallToolResult>;
  listResources(): Promise<ListResourcesResult>;
  readResource(request: { params: { uri: string } }): Promise<ReadResourceResult>;
}

export const SERVER_OPTIONS = {
  capabilities: { tools: {}, resources: {} },
  // Left to itself, each request's server would build an Ajv, which only elicitation uses.
  jsonSchemaValidator: {
    getValidator(): never {
      throw new Error('This server elicits nothing: a model must not see what a buyer types.');
    },
  },
};

const tools = onFirstUse(() => import('./call-tool'));
const resources = onFirstUse(() => import('./resources'));

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value ? value : undefined;

/**
 * ChatGPT's users share a few source addresses, so its subject tells them apart. A verified one comes first, so
 * that a signed-in caller cannot dodge its quota.
 */
function callerOf({ verifiedSubject, sourceIp }: ServerContext, claimedSubject: unknown): string {
  if (verifiedSubject !== undefined) return `signed in as ${verifiedSubject}`;
  return textOf(claimedSubject) ?? sourceIp;
}

export function methodsOf(context: ServerContext, toolArguments: unknown): Methods {
  const { merchant, log } = context;
  // The SDK hands a thrown message to the caller word for word.
  const masked = (error: unknown): never => {
    throw new RpcError(RPC_ERRORS.internal, `INTERNAL_ERROR: ${toShopError(log, error).message}`);
  };

  return {
    info: { name: 'chatshop', title: merchant.name, version: VERSION },
    listTools: () => ({ tools: toolDescriptors(merchant) }),

    async callTool({ params }) {
      const { callTool, findTool } = await tools().catch(masked);
      const tool = await findTool(params.name).catch(masked);
      if (!tool) throw new RpcError(RPC_ERRORS.invalidParams, 'This shop has no such tool.');
      const session = textOf(params._meta?.['openai/session']);
      const caller = callerOf(context, params._meta?.['openai/subject']);
      return callTool({ ...context, caller, sessionHash: session && sha256(session) }, tool, toolArguments);
    },

    listResources: async () => ({
      resources: await resources()
        .then(({ listResources }) => listResources(context))
        .catch(masked),
    }),

    async readResource({ params }) {
      const content = await resources()
        .then(({ readResource }) => readResource(context, params.uri))
        .catch(masked);
      if (!content) throw new RpcError(RPC_ERRORS.resourceNotFound, 'This shop has no such resource.');
      return { contents: [content] };
    },
  };
}
