import type { OfferDraft, ProductDraft } from './draft';
import type { MappedRow } from './row-mapper';
import { createRowStore } from './row-store';

/** "Jeans" from "Jeans - Size 8" and "Jeans - Size 10". */
function sharedName(names: string[]): string {
  const [first = '', ...others] = names;
  if (others.every((name) => name === first)) return first;
  const separated = (name: string): string[] => name.split(/(?<=[\s,/(])/);
  const otherWords = others.map(separated);
  const words = separated(first);
  const length = words.findIndex((word, index) =>
    otherWords.some((other) => other[index]?.trim() !== word.trim()),
  );
  const shared = words.slice(0, length < 0 ? undefined : length).join('');
  // What follows the last dash or bracket is the start of an option, not part of the name.
  const name = /^(.*\S)(?:\s[-–|/]\s|,\s|\s\()/.exec(shared)?.[1] ?? shared.trim();
  return name || first;
}

function toProduct(id: string, all: MappedRow[]): ProductDraft {
  const live = all.filter((row) => !row.deleted);
  const parent = all.length > 1 ? live.find((row) => row.id === id && !(row.group && row.price)) : undefined;
  const rows = live.filter((row) => row !== parent);
  const lead = parent ?? rows.find((row) => !row.skip) ?? rows[0];
  if (!lead || rows.length === 0 || all.some((row) => row.deleted && !row.group))
    return { row: all[0]?.row ?? 0, id, deleted: true };

  const name = parent?.name || sharedName(rows.flatMap((row) => row.name || []));
  const varying = Object.keys(Object.assign({}, ...rows.map((row) => row.options)) as object).filter(
    (option) => rows.some((row) => (row.options?.[option] ?? '') !== (rows[0]?.options?.[option] ?? '')),
  );
  const unitVaries = rows.some((row) => row.unit !== rows[0]?.unit);
  const labelled = rows.map((row) => {
    const options = Object.fromEntries(varying.map((option) => [option, row.options?.[option] ?? '']));
    if (unitVaries) options.Unit = row.unit ?? '';
    return { row, options, label: Object.values(options).filter(Boolean).join(' / ') };
  });
  const labelsSuffice = new Set(labelled.map(({ label }) => label)).size === rows.length;
  const variants = labelled.map(({ row, options, label }): OfferDraft => {
    const rest = row.name?.startsWith(name)
      ? row.name.slice(name.length).replace(/^[-–|/,\s]+/, '')
      : row.name;
    return {
      ...row,
      options: labelsSuffice ? options : undefined,
      name: (labelsSuffice && label) || rest || label,
    };
  });
  const options = Object.entries(lead.options ?? {}).filter(([option]) => !varying.includes(option));
  return {
    ...lead,
    row: all[0]?.row ?? lead.row,
    id,
    name,
    sku: parent?.sku,
    skip: parent?.skip,
    unit: unitVaries ? '' : lead.unit,
    options: Object.fromEntries(options),
    variants: rows.length === 1 ? [{ ...rows[0], row: lead.row, name: '' }] : variants,
  };
}

/** Rows that cannot be in a group pass straight through. The groups follow, since their rows may lie anywhere. */
export async function* groupVariants(rows: AsyncIterable<MappedRow>): AsyncGenerator<ProductDraft> {
  const store = createRowStore<MappedRow>();
  try {
    for await (const row of rows) {
      // A row whose group is blank may be the parent that others name.
      const key = row.group === '' ? row.id : row.group;
      if (key) store.add(key, row);
      else yield row;
    }
    for (const id of store.keys()) {
      const family = store.get(id);
      yield* family.some((row) => row.group) ? [toProduct(id, family)] : family;
    }
  } finally {
    store.close();
  }
}
