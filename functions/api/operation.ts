import * as z from 'zod';
import type { AdminContext } from '../admin/context';

export const API_PATH = '/merchant/v1';

export const idempotencyKeySchema = z
  .string()
  .regex(/^[ -~]{1,255}$/)
  .describe('New for each write, such as a UUID, and the same for its retries.');

export interface OperationRequest<Input> {
  /** The query of a GET, or the body of a POST. */
  input: Input;
  /** The path's one parameter. */
  id: string;
  /** Of a POST: the same for every request with one `Idempotency-Key`. */
  requestId: string;
}

/** One route. The app validates with these schemas, and the OpenAPI document is made from them. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  name: string;
  method: 'get' | 'post';
  /** In OpenAPI's syntax, below `API_PATH`. */
  path: string;
  summary: string;
  input: Input;
  output: Output;
  run(context: AdminContext, request: OperationRequest<z.output<Input>>): Promise<z.output<Output>>;
  /** A repeat carries the write on, where it would otherwise get this reply again. */
  isUnfinished?(reply: z.output<Output>): boolean;
}

export const defineOperation = <Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
): Operation => operation;
