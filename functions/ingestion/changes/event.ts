import type { PlainRecord } from '../../platform/json';

/** One record of a stream, or one event of a request. */
export interface Message {
  /** Parsed JSON. Null for a tombstone, and undefined for anything that is not JSON. */
  value: unknown;
  key?: unknown;
  /** For the operator, such as "shardId-000000000000:4959…". */
  place: string;
  kafka?: { topic: string; partition: number; offset: number };
}

/** A place in a log. Only places in the same log can be compared. */
export interface Position {
  log: string;
  /** Sorts as text. */
  at: string;
}

/** A change in any format. */
export interface ChangeEvent {
  kind: 'upsert' | 'delete' | 'tombstone' | 'truncate';
  /** The database, schema and table, as far as they are known. */
  table: string[];
  /** May hold the key alone. */
  before?: PlainRecord;
  after?: PlainRecord;
  /** Large columns that did not change, and so were not sent. */
  unavailable?: string[];
  /** True for Debezium's events with no schema, in which a time with no zone looks like one in UTC. */
  hasBareTimes?: boolean;
  /** Absent for a snapshot's rows: a transaction that began before a snapshot can commit after it. */
  position?: Position;
  /** When the connector sent it. */
  time?: number;
}

/** Everything that orders an event among the others of its row. */
export interface Stamp {
  generation: number;
  position?: Position;
  time: number;
  offset?: Position;
}

export function positionIn(log: string, parts: unknown[]): Position {
  return {
    log,
    at: parts
      .map((part) =>
        String(part ?? 0)
          .toLowerCase()
          .padStart(26, '0'),
      )
      .join('.'),
  };
}

/** Zero where the two cannot be compared. */
export function comparePositions(a: Position | undefined, b: Position | undefined): number {
  return a && b && a.log === b.log ? Number(a.at > b.at) - Number(a.at < b.at) : 0;
}

export function isBefore(a: Stamp, b: Stamp): boolean {
  const order =
    a.generation - b.generation ||
    comparePositions(a.position, b.position) ||
    a.time - b.time ||
    comparePositions(a.offset, b.offset) ||
    Number(Boolean(a.position)) - Number(Boolean(b.position));
  return order < 0;
}
