import { InputError } from '../../platform/errors';
import { isRecord, type PlainRecord } from '../../platform/json';
import { quoted } from '../mapping/draft';
import { textOf } from '../mapping/values';
import { type ChangeEvent, type Position, positionIn } from './event';

const KINDS = new Map<unknown, ChangeEvent['kind']>([
  ['load', 'upsert'],
  ['insert', 'upsert'],
  ['update', 'upsert'],
  ['delete', 'delete'],
  ['truncate-table', 'truncate'],
  ['drop-table', 'truncate'],
]);

type DmsRecord = PlainRecord & { metadata: PlainRecord };

export function isDmsRecord(value: unknown): value is DmsRecord {
  return isRecord(value) && isRecord(value.metadata) && 'record-type' in value.metadata;
}

/** Each engine has its own form. Any other, or none, leaves the order to the record's time. */
function positionOf(text: string): Position | undefined {
  const [, high, low] = /^([\dA-F]{1,8})\/([\dA-F]{1,8})\./i.exec(text) ?? [];
  if (high) return positionIn('dms postgresql', [high, low]);
  const [, log, number, offset] = /^([^:/]+)\.(\d+):(\d+):/.exec(text) ?? [];
  return log ? positionIn(`dms ${log}`, [number, offset]) : undefined;
}

/** Keeps the microseconds, which `Date` drops. */
function timeOf(text: string): number | undefined {
  const microseconds = /\.\d{3}(\d+)/.exec(text)?.[1] ?? '0';
  return Date.parse(text) + Number(`0.${microseconds}`) || undefined;
}

/** Undefined for a control record that changes no row. */
export function readDms({ metadata, data, 'before-image': beforeImage }: DmsRecord): ChangeEvent | undefined {
  const { operation } = metadata;
  const kind = KINDS.get(operation);
  if (!kind && metadata['record-type'] === 'control') return undefined;
  if (!kind) throw new InputError(`Its operation ${quoted(textOf(operation))} is unknown.`);
  const [row, before] = [data, beforeImage].map((image) => (isRecord(image) ? image : undefined));
  return {
    kind,
    table: [metadata['schema-name'], metadata['table-name']].map(textOf).filter(Boolean),
    ...(kind === 'delete' ? { before: row } : { before, after: row }),
    position: operation === 'load' ? undefined : positionOf(textOf(metadata['stream-position'])),
    time: timeOf(textOf(metadata.timestamp)),
  };
}
