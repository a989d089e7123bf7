import type * as z from 'zod';
import type { CatalogReader } from '../catalog/reader';
import type { CheckoutContext } from '../checkout/context';
import { parseArguments } from './arguments';
import { WIDGET_URI } from './widget-resource';

export interface ToolContext extends CheckoutContext {
  catalogReader: CatalogReader;
}

export interface Answer<Data, Meta> {
  /** Becomes `structuredContent`, which the model reads. */
  data: Data;
  /** Enough on its own for a host that shows no widget. */
  text: string;
  /** Bulk for the widget. Some hosts drop it. */
  meta?: Meta;
}

interface ToolInfo<Input, Output> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: Output;
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean };
  /** Shown while the tool runs, and after. At most 64 characters each. */
  invoking: string;
  invoked: string;
  /** Hidden from the model. */
  widgetOnly?: true;
  /** Answers in words alone. With a template, each of the model's calls would mount another storefront. */
  textOnly?: true;
  /** Still answers while the merchant is suspended. */
  whileSuspended?: true;
}

export interface Tool<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
  Meta = object,
> extends ToolInfo<Input, Output> {
  call(context: ToolContext, args: unknown): Promise<Answer<z.output<Output>, Meta>>;
}

export const READS_THE_SHOP = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };

/** ChatGPT warns about a template on a tool that the model cannot call. */
export const mountsWidget = ({ widgetOnly, textOnly }: Tool): boolean => !widgetOnly && !textOnly;

/** The `openai/*` keys, which every result repeats. */
export function openaiKeys(tool: Tool): Record<string, unknown> {
  return {
    ...(mountsWidget(tool) && { 'openai/outputTemplate': WIDGET_URI }),
    'openai/toolInvocation/invoking': tool.invoking,
    'openai/toolInvocation/invoked': tool.invoked,
    'openai/widgetAccessible': true,
    'openai/visibility': tool.widgetOnly ? 'private' : 'public',
  };
}

export function defineTool<
  Input extends z.ZodObject,
  Output extends z.ZodObject,
  Meta extends object = never,
>({
  run,
  ...info
}: ToolInfo<Input, Output> & {
  run: (context: ToolContext, input: z.output<Input>) => Promise<Answer<z.input<Output>, Meta>>;
}): Tool<Input, Output, Meta> {
  return {
    ...info,
    async call(context, args) {
      const answer = await run(context, parseArguments(info.input, args));
      // Parsing drops whatever the schema does not declare, so no stray field can leak.
      return { ...answer, data: info.output.parse(answer.data) };
    },
  };
}
