import { InputError } from '../../platform/errors';
import { isRecord, type PlainRecord } from '../../platform/json';
import { quoted } from '../mapping/draft';
import { textOf } from '../mapping/values';
import { decodeImage, decodeKey, fieldSchema, isUnavailable, unwrap } from './debezium-values';
import { type ChangeEvent, type Message, type Position, positionIn } from './event';

const KINDS = new Map<unknown, ChangeEvent['kind']>([
  ['r', 'upsert'],
  ['c', 'upsert'],
  ['u', 'upsert'],
  ['d', 'delete'],
  ['t', 'truncate'],
]);

/** PostgreSQL's positions are out of order between transactions, but its locks keep them in order for one row. */
function positionOf(source: PlainRecord): Position | undefined {
  const { lsn, file, pos, row, server_id, commit_lsn, change_lsn, event_serial_no, ts_ms, ord } = source;
  if (lsn) return positionIn('postgresql', [lsn]);
  if (commit_lsn) return positionIn('sqlserver', [commit_lsn, change_lsn, event_serial_no]);
  if (ord !== undefined) return positionIn('mongodb', [ts_ms, ord]);
  const [, log, number] = /^(.+)\.(\d+)$/.exec(textOf(file)) ?? [];
  // After a failover the new server's binary log is another log.
  return log ? positionIn(`${log} ${textOf(server_id)}`, [number, pos, row]) : undefined;
}

/** A heartbeat, a transaction's start or end, a change of schema or a logical message. */
function isControlEvent(payload: PlainRecord): boolean {
  const { op, ddl, tableChanges, status, event_count } = payload;
  const isHeartbeat = Object.keys(payload).join() === 'ts_ms';
  const isTransactionBoundary = ['BEGIN', 'END'].includes(textOf(status)) && event_count !== undefined;
  return (
    op === 'm' || ddl !== undefined || tableChanges !== undefined || isHeartbeat || isTransactionBoundary
  );
}

/** Undefined for an event that changes no row. */
export function readDebezium({ value, key, kafka }: Message, keyColumn: string): ChangeEvent | undefined {
  const { payload, schema } = unwrap(value);
  if (payload === null) {
    // A tombstone names no table, but its topic does. Only an offset can put it in order.
    const before = decodeKey(key, keyColumn);
    return kafka && before && { kind: 'tombstone', table: kafka.topic.split('.'), before };
  }
  if (!isRecord(payload))
    throw new InputError('It is not a JSON object. Avro and Protobuf are not supported.');
  if (isControlEvent(payload)) return undefined;
  if (payload.op === undefined) {
    throw new InputError(
      'It is neither a Debezium event nor a DMS record. Send the whole envelope, not the row alone.',
    );
  }
  const kind = KINDS.get(payload.op);
  if (!kind) throw new InputError(`Its operation ${quoted(textOf(payload.op))} is unknown.`);

  const source = isRecord(payload.source) ? payload.source : {};
  const isSnapshot = payload.op === 'r' || !['', 'false'].includes(textOf(source.snapshot));
  const before = decodeImage(payload.before, fieldSchema(schema, 'before'));
  const after = decodeImage(payload.after, fieldSchema(schema, 'after'));
  const columns = Object.entries(after ?? {});
  return {
    kind,
    table: [source.db, source.schema, source.table ?? source.collection].map(textOf).filter(Boolean),
    before: before ?? (kind === 'delete' ? decodeKey(key, keyColumn) : undefined),
    after: after && Object.fromEntries(columns.filter(([, cell]) => !isUnavailable(cell))),
    unavailable: columns.flatMap(([name, cell]) => (isUnavailable(cell) ? name : [])),
    hasBareTimes: !schema && isRecord(payload.after),
    position: isSnapshot ? undefined : positionOf(source),
    time: Number(payload.ts_ms ?? source.ts_ms) || undefined,
  };
}
