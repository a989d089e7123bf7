import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../../functions/platform/json';
import { printable } from '../terminal';

export interface Change {
  path: string;
  from?: unknown;
  to?: unknown;
}

/** Every setting under its dotted path. A list is opened only if it holds objects. */
export function flattened(value: unknown, path = ''): [string, unknown][] {
  if (!isRecord(value) && !(Array.isArray(value) && value.some(isRecord))) return [[path, value]];
  return Object.entries(value).flatMap(([name, part]) => flattened(part, path ? `${path}.${name}` : name));
}

export function changesBetween(before: object, after: object): Change[] {
  const [from, to] = [new Map(flattened(before)), new Map(flattened(after))];
  return [...new Set([...to.keys(), ...from.keys()])]
    .map((path) => ({ path, from: from.get(path), to: to.get(path) }))
    .filter((change) => !isDeepStrictEqual(change.from, change.to));
}

export const shown = (value: unknown): string => printable(JSON.stringify(value) ?? '(not set)', 100);

export const changeLine = ({ path, from, to }: Change): string =>
  `  ${printable(path)}: ${shown(from)} → ${shown(to)}`;
