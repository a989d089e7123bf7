import type * as z from 'zod';
import type { ErrorCode, ErrorFacts } from '../platform/errors';
import type { WIDGET_FLAG } from './arguments';
import type { TOOLS } from './tools';

// The tools' shapes, for the widget, which imports types only.

export type ToolName = keyof typeof TOOLS;
export type ToolInput<Name extends ToolName> = z.input<(typeof TOOLS)[Name]['input']>;
export type ToolData<Name extends ToolName> = z.output<(typeof TOOLS)[Name]['output']>;
export type ToolMeta<Name extends ToolName> = Awaited<ReturnType<(typeof TOOLS)[Name]['call']>>['meta'];

/** The results that mount a widget, told apart by `view`. */
export type WidgetResult = Extract<ToolData<ToolName>, { view: string }>;

export interface ToolFailure extends ErrorFacts {
  ok: false;
  errorCode: ErrorCode;
  message: string;
}

/** Added to the arguments of each of the widget's calls, so that a failure reaches it whole. */
export type WidgetFlag = Record<typeof WIDGET_FLAG, true>;
