import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { toShopError } from '../platform/error-boundary';
import type { ShopError } from '../platform/errors';
import { onFirstUse } from '../platform/first-use';
import { isWidgetCall } from './arguments';
import { openaiKeys, type Tool, type ToolContext } from './tool';

const searchTool = onFirstUse(() => import('./tools/list-products'));
const allTools = onFirstUse(() => import('./tools'));

export async function findTool(name: unknown): Promise<Tool | undefined> {
  // A buyer's first call is nearly always a search, which should not wait for the checkout's code.
  if (name === 'listProducts') return (await searchTool()).listProducts;
  return Object.values<Tool>((await allTools()).TOOLS).find((tool) => tool.name === name);
}

/** ChatGPT hands a widget only the text of an `isError` result, so the widget's own calls go without it. */
export function failureResult(
  tool: Tool | undefined,
  args: unknown,
  { code, message, facts }: ShopError,
): CallToolResult {
  return {
    ...(!isWidgetCall(args) && { isError: true }),
    structuredContent: { ok: false, errorCode: code, message, ...facts },
    content: [{ type: 'text', text: message }],
    _meta: tool && openaiKeys(tool),
  };
}

export async function callTool(base: ToolContext, tool: Tool, args: unknown): Promise<CallToolResult> {
  const { clock } = base;
  const log = base.log.with({ tool: tool.name });
  const startedAt = clock.now();
  // By these the widget tells a remount of this result from a new result that looks the same.
  const stamp = (): object => ({ viewId: randomUUID(), answeredAt: clock.now() });
  try {
    const { data, text, meta } = await tool.call({ ...base, log }, args);
    log.info('Tool answered', { durationMs: clock.now() - startedAt });
    return {
      structuredContent: data,
      content: [{ type: 'text', text }],
      _meta: { ...openaiKeys(tool), ...meta, ...stamp() },
    };
  } catch (thrown) {
    const error = toShopError(log, thrown);
    log.info('Tool refused', { errorCode: error.code, durationMs: clock.now() - startedAt });
    return { ...failureResult(tool, args, error), _meta: { ...openaiKeys(tool), ...stamp() } };
  }
}
