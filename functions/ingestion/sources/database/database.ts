import type { ConnectedConfig, DatabaseConfig } from '../../../merchants/config/database-source';
import { DAY } from '../../../platform/clock';
import { collect } from '../../../platform/collections';
import { parseExactJson } from '../../../platform/exact-json';
import type { Lookup, LookupContext, ReadRequest, Source, SourceEvent } from '../source';
import { rulesFor } from './rows';
import { withConnection } from './session';
import { streamLookup, streamSource } from './stream';
import { tableReader } from './table-reader';
import { fromExtendedJson } from './values';

/**
 * The greatest updated-at value before each of the last two runs. A poll starts from the older one, to catch a
 * row that was stamped before the last run and committed after it. Null reads everything.
 */
type Watermarks = [older: string | null, newer: string | null];

const updatedAtColumnOf = (config: ConnectedConfig): string | undefined =>
  config.engine === 'dynamodb' ? undefined : config.updatedAtColumn;

/** One row dated next year would hide every change until then. A day allows for the column's time zone. */
function isInFuture(mark: string, now: number): boolean {
  const day = /^\d{4}-\d\d-\d\d/.exec(String(fromExtendedJson(parseExactJson(mark) ?? mark)))?.[0];
  return day !== undefined && Date.parse(day) > now + DAY;
}

function readDatabase(
  config: ConnectedConfig,
  context: LookupContext,
  { watermark, cursor }: ReadRequest,
): AsyncGenerator<SourceEvent> {
  const column = updatedAtColumnOf(config);
  const [from, newer] = watermark === undefined ? [] : (JSON.parse(watermark) as Watermarks);

  return withConnection(config, context, async function* (connection) {
    if (column !== undefined && cursor === undefined) {
      const latest = await connection.latest?.(column);
      const mark = latest === undefined || isInFuture(latest, context.clock.now()) ? null : latest;
      const marks: Watermarks = [newer === undefined ? mark : newer, mark];
      yield { kind: 'watermark', watermark: JSON.stringify(marks) };
    }
    const filter = column !== undefined && from ? { column, from } : undefined;
    yield* tableReader(connection, rulesFor(config, context)).read(filter, cursor);
  });
}

export function databaseSource(config: DatabaseConfig, context: LookupContext): Source {
  if (config.engine === 'stream') return streamSource(config, context);
  return {
    reads: updatedAtColumnOf(config) === undefined ? 'snapshot' : 'poll',
    read: (request) => readDatabase(config, context, request),
  };
}

export function databaseLookup(config: DatabaseConfig, context: LookupContext): Lookup {
  if (config.engine === 'stream') return streamLookup(config, context);
  const rules = rulesFor(config, context);
  return {
    entriesFor: (ids) =>
      collect(withConnection(config, context, (connection) => tableReader(connection, rules).products(ids))),
  };
}
