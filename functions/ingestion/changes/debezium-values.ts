import { DAY } from '../../platform/clock';
import { mapValues } from '../../platform/collections';
import { parseExactJson } from '../../platform/exact-json';
import { isRecord, type PlainRecord } from '../../platform/json';
import { recordsOf } from '../mapping/values';
import { fromExtendedJson } from '../sources/database/values';
import { decodeDecimal } from './decimals';

const PLACEHOLDER = Buffer.from('__debezium_unavailable_value');
/** As it stands in a column of text, of bytes, of either in an array, of integers, and of pairs. */
const UNAVAILABLE = new Set(
  [PLACEHOLDER.toString(), PLACEHOLDER.toString('base64')]
    .flatMap((text) => [text, [text], [...PLACEHOLDER], { [text]: text }, JSON.stringify({ [text]: text })])
    .map((value) => JSON.stringify(value)),
);

const UNITS_PER_MS: Partial<Record<string, number>> = {
  Timestamp: 1,
  MicroTimestamp: 1e3,
  NanoTimestamp: 1e6,
};

export const isUnavailable = (value: unknown): boolean => UNAVAILABLE.has(JSON.stringify(value));

export const fieldSchema = (schema: unknown, name: string): PlainRecord | undefined =>
  recordsOf(isRecord(schema) ? schema.fields : []).find(({ field }) => field === name);

/** Such a column has no zone. Debezium counts it as UTC, and the mapping reads it in the merchant's zone. */
const wallTime = (ms: number, length: number): string | undefined => new Date(ms).toJSON()?.slice(0, length);

function decodeValue(value: unknown, schema: PlainRecord = {}): unknown {
  if (value === null) return value;
  // A NUMERIC with no declared scale carries its own.
  if (isRecord(value) && typeof value.scale === 'number' && typeof value.value === 'string')
    return decodeDecimal(value.value, value.scale);
  const type = String(schema.name).split('.').at(-1) ?? '';
  const unitsPerMs = UNITS_PER_MS[type];
  if (unitsPerMs) return wallTime(Number(value) / unitsPerMs, 19);
  if (type === 'Date') return wallTime(Number(value) * DAY, 10);
  if (type === 'Decimal' && isRecord(schema.parameters))
    return decodeDecimal(value, Number(schema.parameters.scale));
  if (schema.type === 'bytes' && typeof value === 'string' && !isUnavailable(value))
    return Buffer.from(value, 'base64').toString('hex');
  return value;
}

/** A row, or MongoDB's document, which comes as text. */
export function decodeImage(image: unknown, schema: unknown): PlainRecord | undefined {
  const row = typeof image === 'string' ? fromExtendedJson(parseExactJson(image)) : image;
  return isRecord(row)
    ? mapValues(row, (value, name) => decodeValue(value, fieldSchema(schema, name)))
    : undefined;
}

export function unwrap(value: unknown): { payload: unknown; schema?: unknown } {
  const isWrapped = isRecord(value) && 'payload' in value && Object.keys(value).length <= 2;
  return isWrapped ? { payload: value.payload, schema: value.schema } : { payload: value };
}

/** A record's key as a row. MongoDB's holds the document's `_id` as text, under the name `id`. */
export function decodeKey(key: unknown, keyColumn: string): PlainRecord | undefined {
  const { payload, schema } = unwrap(key);
  if (!isRecord(payload)) return undefined;
  if (keyColumn !== '_id' || typeof payload.id !== 'string') return decodeImage(payload, schema);
  return { _id: fromExtendedJson(parseExactJson(payload.id)) ?? payload.id };
}
