import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { toShopError } from '../platform/error-boundary';
import type { ShopError } from '../platform/errors';
import { isWidgetCall } from './arguments';
import { openaiKeys, type Tool, type ToolContext } from './tool';
import { TOOLS } from './tools';

export function findTool(name: unknown): Tool | undefined {
  return Object.values<Tool>(TOOLS).find((tool) => tool.name === name);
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
