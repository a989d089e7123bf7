import type { ChangesConfig } from '../../merchants/config/change-events';
import { mapValues } from '../../platform/collections';
import { type PlainRecord } from '../../platform/json';
import type { Field } from '../mapping/column-names';
import { quoted, type ReadRules } from '../mapping/draft';
import { statusOf } from '../mapping/values';
import { fieldColumns } from '../sources/database/rows';
import { plainRow } from '../sources/database/values';

const AMOUNTS: Field[] = ['price', 'salePrice', 'stockQuantity', 'taxRatePercent'];
/** Up to 36 bytes. Digits alone are a decimal sent as text: as base64 they would be a negative number. */
const ENCODED = /^(?!\d+$)(?:[A-Za-z\d+/]{4}){0,11}[A-Za-z\d+/]{2}(?:==|[A-Za-z\d+/]=|[A-Za-z\d+/]{2})$/;
const MAX_SCALE = 1000;

const isEncoded = (value: unknown): value is string => typeof value === 'string' && ENCODED.test(value);

/** Kafka Connect's decimal: a big-endian two's-complement integer in base64. Other values stay as they are. */
export function decodeDecimal(value: unknown, scale: number): unknown {
  const bytes = Buffer.from(typeof value === 'string' ? value : '', 'base64');
  if (bytes.length === 0 || !Number.isInteger(scale) || Math.abs(scale) > MAX_SCALE) return value;
  const unscaled = BigInt.asIntN(bytes.length * 8, BigInt(`0x${bytes.toString('hex')}`));
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

export function withScales(row: PlainRecord, { decimalScales }: ChangesConfig): PlainRecord {
  return plainRow(
    mapValues(row, (value, name) =>
      isEncoded(value) ? decodeDecimal(value, decimalScales[name] ?? NaN) : value,
    ),
  );
}

/** An amount with no known scale is refused here, since "Rs12" is base64 as well as a price. */
export function decodedRow(
  values: PlainRecord,
  changes: ChangesConfig,
  rules: ReadRules,
): { row: PlainRecord; problem?: string } {
  const row = withScales(values, changes);
  const columnOf = fieldColumns(Object.keys(row), rules);
  const column = AMOUNTS.map(columnOf).find((name = '') => isEncoded(row[name]) && !statusOf(row[name]));
  if (column === undefined) return { row };
  const fix = 'Send schemas, or give its scale in "decimalScales".';
  return { row, problem: `The column ${quoted(column)} is an encoded decimal of unknown scale. ${fix}` };
}
