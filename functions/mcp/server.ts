import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { onFirstUse } from '../platform/first-use';
import { sha256 } from '../platform/hash';
import { VERSION } from '../platform/version';
import { toolDescriptors } from './descriptors';
import { toShopError } from './error-boundary';
import { instructionsFor } from './instructions';
import type { ResourceContext } from './resources';
import type { ToolContext } from './tool';

const RESOURCE_NOT_FOUND = -32002;

/** Left to itself, each request's server would build an Ajv, which only elicitation uses. */
const jsonSchemaValidator = {
  getValidator(): never {
    throw new Error('This server elicits nothing: a model must not see what a buyer types.');
  },
};

const tools = onFirstUse(() => import('./call-tool'));
const resources = onFirstUse(() => import('./resources'));

export interface ServerContext extends Omit<ToolContext, 'caller' | 'sessionHash'>, ResourceContext {
  /** From the access token, where the merchant requires sign-in. */
  verifiedSubject: string | undefined;
}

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

/** The low-level server, because `McpServer` would answer bad input itself, outside our error envelope. */
export function createServer(context: ServerContext, method: string, toolArguments: unknown): Server {
  const { merchant, log } = context;
  const server = new Server(
    { name: 'chatshop', title: merchant.name, version: VERSION },
    {
      capabilities: { tools: {}, resources: {} },
      // Only this reply carries them, and writing them loads the currency formats.
      instructions: method === 'initialize' ? instructionsFor(merchant) : undefined,
      jsonSchemaValidator,
    },
  );
  // The SDK hands a thrown message to the caller word for word.
  const masked = (error: unknown): never => {
    throw new McpError(ErrorCode.InternalError, `INTERNAL_ERROR: ${toShopError(log, error).message}`);
  };

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: toolDescriptors(merchant) }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { callTool, findTool } = await tools().catch(masked);
    const tool = findTool(params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, 'This shop has no such tool.');
    const session = textOf(params._meta?.['openai/session']);
    const caller = callerOf(context, params._meta?.['openai/subject']);
    return callTool({ ...context, caller, sessionHash: session && sha256(session) }, tool, toolArguments);
  });

  server.setRequestHandler(ListResourcesRequestSchema, async () => ({
    resources: await resources()
      .then(({ listResources }) => listResources(context))
      .catch(masked),
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));

  server.setRequestHandler(ReadResourceRequestSchema, async ({ params }) => {
    const content = await resources()
      .then(({ readResource }) => readResource(context, params.uri))
      .catch(masked);
    if (!content) throw new McpError(RESOURCE_NOT_FOUND, 'This shop has no such resource.');
    return { contents: [content] };
  });

  return server;
}
