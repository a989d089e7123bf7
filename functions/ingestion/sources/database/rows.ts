import type { DatabaseConfig } from '../../../merchants/config/database-source';
import type { CatalogEntry } from '../../entry';
import type { Field } from '../../mapping/column-names';
import { findColumns } from '../../mapping/columns';
import type { ReadRules } from '../../mapping/draft';
import { groupVariants } from '../../mapping/group-variants';
import { mappedPaths } from '../../mapping/paths';
import type { MappedRow } from '../../mapping/row-mapper';
import { toEntries } from '../../mapping/to-entries';
import type { LookupContext } from '../source';

export function rulesFor(
  { decimalSeparator = '.', dateOrder, imageBaseUrl, mapping }: DatabaseConfig,
  { merchant: { currency, timeZone, tax }, clock }: Pick<LookupContext, 'merchant' | 'clock'>,
): ReadRules {
  return { decimalSeparator, dateOrder, imageBaseUrl, mapping, currency, timeZone, tax, now: clock.now() };
}

/** Gives the column that the mapping reads each field from. */
export function fieldColumns(names: string[], rules: ReadRules): (field: Field) => string | undefined {
  const paths = mappedPaths(rules.mapping);
  const { readers } = findColumns(names, rules);
  // Reading a row that holds the columns' own names gives the name.
  return (field) => (readers[field]?.(names) as string | undefined) ?? paths[field];
}

export const productIdOf = ({ group, id = '' }: MappedRow): string => group || id;

/** For rows that may be variants of one product. None of a product's rows may be missing. */
export async function* groupedEntries(
  rows: AsyncIterable<MappedRow> | Iterable<MappedRow>,
  rules: ReadRules,
): AsyncGenerator<CatalogEntry, void> {
  async function* withGroups(): AsyncGenerator<MappedRow> {
    // A parent document has no group field at all, where a parent row has a blank one.
    for await (const row of rows) yield { ...row, group: row.group ?? '' };
  }
  for await (const draft of groupVariants(withGroups())) yield* toEntries(draft, rules);
}
