import type { EngineConfig } from '../../../merchants/config/database-source';
import { collect } from '../../../platform/collections';
import { decodedRow } from '../../changes/decimals';
import { allRows, rowsOfProducts, type StoredRow } from '../../changes/stored-rows';
import type { CatalogEntry } from '../../entry';
import { quoted, type ReadRules } from '../../mapping/draft';
import { type MappedRow, recordMapper } from '../../mapping/row-mapper';
import { createRowStore } from '../../mapping/row-store';
import type { Lookup, LookupContext, Source } from '../source';
import { fieldColumns, groupedEntries, rulesFor } from './rows';

type StreamConfig = EngineConfig<'stream'>;

const inKeyOrder = new Intl.Collator('en', { numeric: true });

/** Selling without any other column that has never been sent is harmless. */
function whyIncomplete({ values = {}, inherited }: StoredRow, rules: ReadRules): string | undefined {
  const missing = Object.keys(inherited).filter((name) => inherited[name] === null);
  if (missing.length === 0) return undefined;
  const column = fieldColumns([...Object.keys(values), ...missing], rules)('variants');
  return column && missing.includes(column)
    ? `No event has carried the large column ${quoted(column)}. Send a snapshot of this row.`
    : undefined;
}

async function* entriesOf(
  rows: AsyncIterable<StoredRow>,
  config: StreamConfig,
  context: LookupContext,
): AsyncGenerator<CatalogEntry> {
  const rules = rulesFor(config, context);
  const map = recordMapper(rules);
  const families = createRowStore<StoredRow>();

  function* inOrder(): Generator<MappedRow> {
    let count = 0;
    for (const id of families.keys()) {
      for (const stored of families.get(id).sort((a, b) => inKeyOrder.compare(a.key, b.key))) {
        const { row, problem = whyIncomplete(stored, rules) } = decodedRow(
          stored.values ?? {},
          config.changes,
          rules,
        );
        const mapped = map(row, ++count);
        yield { ...mapped, skip: problem ?? mapped.skip };
      }
    }
  }

  try {
    for await (const row of rows) families.add(row.productId, row);
    yield* groupedEntries(inOrder(), rules);
  } finally {
    families.close();
  }
}

/** Reads the copy of the table that its change events have built. */
export function streamSource(config: StreamConfig, context: LookupContext): Source {
  return {
    reads: 'snapshot',
    read: () => entriesOf(allRows(context, config.changes.generation), config, context),
  };
}

export function streamLookup(config: StreamConfig, context: LookupContext): Lookup {
  return {
    entriesFor: (ids) =>
      collect(entriesOf(rowsOfProducts(context, config.changes.generation, ids), config, context)),
  };
}
