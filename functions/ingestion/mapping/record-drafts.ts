import { isRecord } from '../../platform/json';
import type { ProductDraft, ReadRules } from './draft';
import { groupVariants } from './group-variants';
import { recordMapper, type MappedRow } from './row-mapper';

type Records = AsyncIterable<unknown> | Iterable<unknown>;

/** Maps records by `rules.mapping`, and by everyday names where that is silent. Rows count from 1. */
export function recordDrafts(records: Records, rules: ReadRules): AsyncGenerator<ProductDraft> {
  async function* rows(): AsyncGenerator<MappedRow> {
    const map = recordMapper(rules);
    let row = 0;
    for await (const record of records) {
      row++;
      yield isRecord(record) ? map(record, row) : { row, skip: 'It is not a record with named fields.' };
    }
  }
  return groupVariants(rows());
}
