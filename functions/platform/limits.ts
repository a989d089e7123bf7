import { InputError } from './errors';

export const MB = 1024 * 1024;

export function overLimit(
  what: string,
  limit: number,
  unit: 'bytes' | 'products' | 'rows' | 'columns' | 'cells' | 'levels',
): InputError {
  const amount = unit === 'bytes' ? `${limit / MB} MB` : `${limit.toLocaleString('en')} ${unit}`;
  return new InputError(`${what} is over the limit of ${amount}.`);
}
