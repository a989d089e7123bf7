import type * as z from 'zod';
import { isRecord } from '../platform/json';
import { parseInput } from '../platform/parse-input';

/** Marks the widget's own calls. It is an argument because `window.openai.callTool` takes no `_meta`. */
export const WIDGET_FLAG = 'fromWidget';
/** As deep as any tool's arguments go: `items[0].variantId`. */
const MAX_DEPTH = 3;

export const isWidgetCall = (args: unknown): boolean => isRecord(args) && args[WIDGET_FLAG] === true;

export function parseArguments<Input extends z.ZodObject>(input: Input, args: unknown): z.output<Input> {
  const given = isRecord(args) ? { ...args, [WIDGET_FLAG]: null } : (args ?? {});
  return parseInput(input, given, MAX_DEPTH);
}
