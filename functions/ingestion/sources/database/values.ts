import { mapValues } from '../../../platform/collections';
import { parseExactJson } from '../../../platform/exact-json';
import { isRecord, type PlainRecord } from '../../../platform/json';

const JSON_START = /^\s*(?:\[\s*[{"\]]|\{\s*")/;
/** No currency has more decimals than this. */
const MAX_DECIMALS = 4;

/** Gives 19.99 for 19.989999771118164, which is what a 32-bit column makes of it. */
function withoutFloatNoise(value: number): number {
  if (Math.fround(value) !== value || Number(value.toFixed(MAX_DECIMALS)) === value) return value;
  for (let digits = 1; ; digits++) {
    const shortest = Number(value.toPrecision(digits));
    if (Math.fround(shortest) === value) return shortest;
  }
}

/** Stays text wherever a number would lose a digit. */
export function exactNumber(text: string): number | string {
  if (/^-?\d{16,}$/.test(text)) return text;
  return String(Number(text)) === text || /\de/i.test(text) ? Number(text) : text;
}

/** Ready for the mapping. Several engines keep JSON, such as a list of variants, in a text column. */
export function plainRow(row: PlainRecord): PlainRecord {
  return mapValues(row, (value) => {
    if (typeof value === 'number') return withoutFloatNoise(value);
    return (typeof value === 'string' && JSON_START.test(value) ? parseExactJson(value) : undefined) ?? value;
  });
}

/** MongoDB's Extended JSON as plain values, with ids and decimals as text. */
export function fromExtendedJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromExtendedJson);
  if (!isRecord(value)) return value;
  const { $oid, $numberDecimal, $numberLong, $numberInt, $numberDouble, $date, $binary } = value;
  if (typeof $date === 'string') return $date;
  if ($date !== undefined) return new Date(Number(fromExtendedJson($date))).toJSON();
  if ($binary !== undefined)
    return Buffer.from(String(isRecord($binary) ? $binary.base64 : $binary), 'base64').toString('hex');
  const number = $numberDecimal ?? $numberLong ?? $numberInt ?? $numberDouble;
  if (typeof number === 'string') return exactNumber(number);
  return $oid ?? mapValues(value, fromExtendedJson);
}
