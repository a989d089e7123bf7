import { UpdateCommand } from '@aws-sdk/lib-dynamodb';
import { MINUTE } from './clock';
import { sum } from './collections';
import { listedUnderMerchant } from './due';
import { conditionHeld, type Table } from './table';

// A pool is a limited number of units, such as an item's stock, with an entry for each taker. Each pool also counts
// the units ever added to it. A write requires only that what was added since its read leaves room for it, so
// racing takers do not conflict until the pool runs out. Entries can expire or be removed with no count to correct.

const MAX_ROUNDS = 20;
/** Keeps an update expression within DynamoDB's 4 KB. */
export const MAX_REMOVALS = 40;
/** A hold with less time left may already look expired to another writer. */
const CLOCK_MARGIN_MS = MINUTE;
const COUNTER_ID = 'added';

export interface PoolEntry {
  units: number;
  /** When a hold expires. */
  until?: number;
  /** Tells one attempt at a hold from the next. */
  lease?: number;
  /** The entry stays until then even if it no longer counts, so that a retry finds it. */
  keepUntil?: number;
}

/** One item can hold several pools. */
export interface PoolKey {
  pk: string;
  /** Empty in a table that has no sort key. */
  sk: string;
  name: string;
}

export interface Pool<Entry extends PoolEntry = PoolEntry> extends PoolKey {
  limit: number;
  added: number;
  entries: Map<string, Entry>;
  /** Whether an unexpired entry still uses its units. By default it does. */
  isCounted?(entry: Entry): boolean;
}

export interface PoolChange<Entry> {
  put?: Record<string, Entry>;
  remove?: string[];
  /** Entries that must be there, and entries that must not. */
  present?: string[];
  absent?: string[];
  /** With `room`, it fails if others have added more than that since the pool was read. */
  add?: { units: number; room?: number };
  /** For DynamoDB's TTL, in seconds. */
  ttl?: number;
}

const itemKey = ({ pk, sk }: PoolKey): Record<string, string> => (sk === '' ? { pk } : { pk, sk });
const attributeOf = ({ name }: PoolKey, id: string): string => `${id} ${name}`;

const ATTRIBUTE_PATTERN = /^(\S+) (.*)$/s;

export const poolNamesIn = (item: object = {}): string[] => [
  ...new Set(Object.keys(item).flatMap((attribute) => ATTRIBUTE_PATTERN.exec(attribute)?.[2] ?? [])),
];

/** The pools in a stored item, by name. */
export function poolsIn<Entry extends PoolEntry>(
  item: object = {},
): (key: PoolKey, limit: number) => Pool<Entry> {
  const byName = new Map<string, Map<string, Entry>>();
  const attributes = new Map<string, unknown>(Object.entries(item));
  for (const [attribute, entry] of attributes) {
    const [, id, name] = ATTRIBUTE_PATTERN.exec(attribute) ?? [];
    if (id === undefined || name === undefined || id === COUNTER_ID) continue;
    byName.set(name, (byName.get(name) ?? new Map<string, Entry>()).set(id, entry as Entry));
  }
  return (key, limit) => ({
    ...key,
    limit,
    added: Number(attributes.get(attributeOf(key, COUNTER_ID)) ?? 0),
    entries: byName.get(key.name) ?? new Map<string, Entry>(),
  });
}

export function isInUse<Entry extends PoolEntry>(pool: Pool<Entry>, entry: Entry, now: number): boolean {
  return now < (entry.until ?? Infinity) && (pool.isCounted?.(entry) ?? true);
}

/** Negative if more is taken than the limit allows. */
export function unitsLeft<Entry extends PoolEntry>(
  pool: Pool<Entry>,
  now: number,
  except: string[] = [],
): number {
  const taken = [...pool.entries].filter(([id, entry]) => isInUse(pool, entry, now) && !except.includes(id));
  return pool.limit - sum(taken.map(([, { units }]) => units));
}

/** False if one of the change's conditions failed. */
export function changePool<Entry extends PoolEntry>(
  table: Table,
  pool: Pool<Entry>,
  { put = {}, remove = [], present = [], absent = [], add, ttl }: PoolChange<Entry>,
): Promise<boolean> {
  const names: string[] = [];
  const values: unknown[] = [];
  const name = (attribute: string): string =>
    `#${names.includes(attribute) ? names.indexOf(attribute) : names.push(attribute) - 1}`;
  const entry = (id: string): string => name(attributeOf(pool, id));
  const value = (given: unknown): string => `:${values.push(given) - 1}`;

  const set = [
    `formatVersion = ${value(1)}`,
    ...(ttl === undefined ? [] : [`${name('ttl')} = ${value(ttl)}`]),
    ...Object.entries(pool.sk === '' ? listedUnderMerchant(pool.pk) : {}).map(
      ([key, part]) => `${key} = ${value(part)}`,
    ),
    ...Object.entries(put).map(([id, content]) => `${entry(id)} = ${value(content)}`),
  ];
  const removed = remove.filter((id) => !(id in put)).map(entry);
  const clauses = [`SET ${set.join(', ')}`, ...(removed.length > 0 ? [`REMOVE ${removed.join(', ')}`] : [])];
  const conditions = [
    ...present.map((id) => `attribute_exists(${entry(id)})`),
    ...absent.map((id) => `attribute_not_exists(${entry(id)})`),
  ];
  if (add) clauses.push(`ADD ${entry(COUNTER_ID)} ${value(add.units)}`);
  if (add?.room !== undefined) conditions.push(`NOT ${entry(COUNTER_ID)} > ${value(pool.added + add.room)}`);

  const update = new UpdateCommand({
    TableName: table.name,
    Key: itemKey(pool),
    UpdateExpression: clauses.join(' '),
    ConditionExpression: conditions.join(' AND ') || undefined,
    ExpressionAttributeNames: Object.fromEntries(names.map((each, index) => [`#${index}`, each])),
    ExpressionAttributeValues: Object.fromEntries(values.map((each, index) => [`:${index}`, each])),
  });
  return conditionHeld(table.client.send(update));
}

/**
 * The change that stores an entry in place of the taker's own holds, and clears out entries that no longer count.
 * If the entry does not fit, the change stores it all the same, so the caller must decide.
 */
export function planTaking<Entry extends PoolEntry>(
  pool: Pool<Entry>,
  { id, entry, replaces }: { id: string; entry: Entry; replaces: string[] },
  now: number,
): { fits: boolean; change: PoolChange<Entry> } {
  const all = [...pool.entries];
  const own = all.filter(([other]) => replaces.includes(other));
  const reused = own.filter(([, { until = Infinity }]) => now + CLOCK_MARGIN_MS < until);
  const stale = all.filter(([, other]) => !isInUse(pool, other, now) && (other.keepUntil ?? 0) <= now);
  const units = entry.units - sum(reused.map(([, other]) => other.units));
  const room = unitsLeft(pool, now, replaces) - entry.units;
  const fits = units <= 0 || room >= 0;
  return {
    fits,
    change: {
      put: { [id]: entry },
      remove: [...new Set([...own, ...stale.slice(0, MAX_REMOVALS)].map(([other]) => other))],
      present: reused.map(([other]) => other),
      absent: pool.entries.has(id) ? [] : [id],
      add: units > 0 ? { units, room: fits && Number.isFinite(room) ? room : undefined } : undefined,
    },
  };
}

/** Plans again from a fresh read until the change holds, or `plan` has none. Returns the last plan's result. */
export async function updatePool<Entry extends PoolEntry, Result>(
  table: Table,
  seen: Pool<Entry>,
  reread: () => Promise<Pool<Entry>>,
  plan: (pool: Pool<Entry>) => { result: Result; change?: PoolChange<Entry> },
): Promise<Result> {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const pool = round === 0 ? seen : await reread();
    const { result, change } = plan(pool);
    if (!change || (await changePool(table, pool, change))) return result;
  }
  throw new Error('A pool kept changing under a conditional write.');
}

/** With `lease`, a hold that a later attempt has taken over is left alone. */
export async function removeHold(table: Table, key: PoolKey, id: string, lease?: number): Promise<void> {
  const update = new UpdateCommand({
    TableName: table.name,
    Key: itemKey(key),
    UpdateExpression: 'REMOVE #hold',
    ExpressionAttributeNames: {
      '#hold': attributeOf(key, id),
      ...(lease !== undefined && { '#lease': 'lease' }),
    },
    ...(lease === undefined
      ? { ConditionExpression: 'attribute_exists(#hold)' }
      : { ConditionExpression: '#hold.#lease = :lease', ExpressionAttributeValues: { ':lease': lease } }),
  });
  await conditionHeld(table.client.send(update));
}
