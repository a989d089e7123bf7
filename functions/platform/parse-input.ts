import type * as z from 'zod';
import { ShopError } from './errors';
import { isRecord } from './json';

const isBlank = (value: unknown): boolean =>
  value === null ||
  (typeof value === 'string' && value.trim() === '') ||
  (isRecord(value) && Object.keys(value).length === 0);

/** Models and forms send "" or null for an argument that they mean to leave out. */
function withoutBlanks(value: unknown, depth: number): unknown {
  if (depth === 0) return value;
  if (Array.isArray(value)) return value.map((entry) => withoutBlanks(entry, depth - 1));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(
    ([name, entry]) => [name, withoutBlanks(entry, depth - 1)] as const,
  );
  return Object.fromEntries(entries.filter(([, entry]) => !isBlank(entry)));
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

/** Throws INVALID_INPUT, naming the first field at fault. Blanks are dropped down to `depth` levels. */
export function parseInput<Input extends z.ZodObject>(
  input: Input,
  given: unknown,
  depth: number,
): z.output<Input> {
  const parsed = input.safeParse(withoutBlanks(given, depth), { error: describeIssue });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.join('.') || undefined;
  const hint = field ? '' : ` (it takes ${Object.keys(input.shape).join(', ') || 'no arguments'})`;
  throw new ShopError('INVALID_INPUT', `${field ? `"${field}"` : 'The request'} ${issue?.message}${hint}.`, {
    field,
  });
}
