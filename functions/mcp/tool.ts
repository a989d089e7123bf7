import type * as z from 'zod';
import type { CatalogReader } from '../catalog/reader';
import type { CheckoutContext } from '../checkout/context';
import { ShopError } from '../platform/errors';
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
}

export interface Tool<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
  Meta = object,
> extends ToolInfo<Input, Output> {
  call(context: ToolContext, args: unknown): Promise<Answer<z.output<Output>, Meta>>;
}

export const READS_THE_SHOP = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };

/** The `openai/*` keys, which every result repeats. */
export function openaiKeys(tool: Tool): Record<string, unknown> {
  return {
    // ChatGPT warns about a template on a tool that the model cannot call.
    ...(!tool.widgetOnly && { 'openai/outputTemplate': WIDGET_URI }),
    'openai/toolInvocation/invoking': tool.invoking,
    'openai/toolInvocation/invoked': tool.invoked,
    'openai/widgetAccessible': true,
    'openai/visibility': tool.widgetOnly ? 'private' : 'public',
  };
}

/** Says what is wrong without quoting the value, which could be a buyer's details. */
function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'unrecognized_keys') return 'has a field that this tool does not take';
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'invalid_type') {
    const expected = issue.expected === 'int' ? 'a whole number' : `of type ${issue.expected}`;
    return issue.input === undefined ? 'is required' : `must be ${expected}`;
  }
  if (issue.code !== 'too_big' && issue.code !== 'too_small') return 'is not valid';
  const bound = issue.code === 'too_big' ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
  if (issue.origin !== 'string' && issue.origin !== 'array') return `must be ${bound}`;
  if (issue.code === 'too_small' && issue.minimum === 1) return 'must not be empty';
  return `must have ${bound} ${issue.origin === 'string' ? 'characters' : 'entries'}`;
}

function parseArguments<Input extends z.ZodObject>(input: Input, args: unknown): z.output<Input> {
  const parsed = input.safeParse(args ?? {}, { error: describeIssue });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join('.') || undefined;
  const hint = field ? '' : ` (it takes ${Object.keys(input.shape).join(', ') || 'no arguments'})`;
  throw new ShopError('INVALID_INPUT', `${field ? `"${field}"` : 'The request'} ${issue?.message}${hint}.`, {
    field,
  });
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
