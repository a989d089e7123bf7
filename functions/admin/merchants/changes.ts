import { isDeepStrictEqual } from 'node:util';
import type { Merchant } from '../../merchants/merchant';
import { isRecord } from '../../platform/json';
import { changesAccount } from './payu-account';

const SOURCE_IDENTITY = /^(kind|channel|platform|engine|host|port|bucket|storeHash)$/;
const SOURCE_URL = /^(url|productUrl|containerUrl|endpoint|auth\.tokenUrl)$/;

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

/** A variant's name follows the order of a mapping's `options`, so that order is a setting too. */
function reorderedOptions(before: unknown, after: unknown, path: string): Change[] {
  if (!isRecord(before) || !isRecord(after)) return [];
  const [from, to] = [Object.keys(before), Object.keys(after)];
  if (path.endsWith('.options'))
    return isDeepStrictEqual(new Set(from), new Set(to)) ? [{ path, from, to }] : [];
  return to.flatMap((name) => reorderedOptions(before[name], after[name], `${path}.${name}`));
}

export function changesBetween(before: Merchant, after: Merchant): Change[] {
  const [from, to] = [new Map(flattened(before)), new Map(flattened(after))];
  return [...new Set([...to.keys(), ...from.keys()])]
    .map((path): Change => ({ path, from: from.get(path), to: to.get(path) }))
    .concat(reorderedOptions(before.catalog, after.catalog, 'catalog'))
    .filter((change) => !isDeepStrictEqual(change.from, change.to));
}

/** What decides who is sent the catalog's credentials. */
function destinationsOf({ catalog }: Merchant): string[] {
  return flattened(catalog.source).flatMap(([path, value]) => {
    if (SOURCE_URL.test(path)) return new URL(String(value)).origin;
    return SOURCE_IDENTITY.test(path) ? `${path} ${String(value)}` : [];
  });
}

export function movesSource(before: Merchant, after: Merchant): boolean {
  const known = destinationsOf(before);
  return destinationsOf(after).some((destination) => !known.includes(destination));
}

export function warningsFor(before: Merchant, after: Merchant): string[] {
  const { environment } = after.payu;
  const switches = before.payu.environment !== environment;
  return [
    before.currency !== after.currency &&
      'Fees, order limits and prices with no currency of their own keep their numbers: nothing is converted. ' +
        'Nothing sells until the catalog is loaded again. Existing orders keep their currency.',
    switches &&
      `New orders will ${environment === 'production' ? 'take real money' : 'take no real money'}. ` +
        'Existing orders settle where they were made.',
    !switches &&
      changesAccount(before, after) &&
      "Orders on the old PayU account will no longer be watched, and must be refunded in that account's dashboard.",
    before.hostname !== undefined &&
      before.hostname !== after.hostname &&
      `The connector at ${before.hostname} stops answering, so a listing that uses it breaks.`,
  ].filter((warning) => warning !== false);
}
