import { InputError } from '../../platform/errors';
import type { Field } from '../mapping/column-names';
import { findColumns, keepFields } from '../mapping/columns';
import type { OfferDraft, ProductDraft } from '../mapping/draft';
import { mappedPaths, indexOfPath } from '../mapping/paths';
import { rowMapper } from '../mapping/row-mapper';
import type { Places } from './column-report';
import type { FeedRules, Table, TableRow } from './table';

/** Read from any column that the export itself does not use. */
const ADDED: Field[] = [
  'price',
  'taxRatePercent',
  'cgst',
  'taxClass',
  'taxable',
  'taxIncluded',
  'hsn',
  'weightGrams',
  'weightIn',
  'unit',
  'published',
  'hidden',
  'outOfStock',
];
/** Read only if the export has no such column. */
const ADDED_IF_LACKING: Record<string, Field[]> = {
  salePrice: ['salePrice', 'saleStartsAt', 'saleEndsAt', 'discount'],
  stockQuantity: ['stockQuantity', 'inStock'],
};
const OFFER_KEYS = [
  'sku',
  'price',
  'salePrice',
  'saleStartsAt',
  'saleEndsAt',
  'currency',
  'priceUnit',
  'taxRatePercent',
  'taxIncluded',
  'hsn',
  'weightGrams',
  'imageUrl',
  'inStock',
  'stockQuantity',
] as const;
const PRODUCT_KEYS = ['id', 'name', 'description', 'unit', 'categoryPath'] as const;

type Added = Partial<ProductDraft>;

/** A mapping that says how rows form products replaces a known export. Any other adds to it. */
export function replacesExport({ mapping = {} }: FeedRules): boolean {
  return Boolean(mapping.groupBy ?? mapping.variants ?? mapping.deleted);
}

function stated(draft: Added, keys: readonly (keyof Added)[]): Added {
  const isStated = (value: unknown): boolean =>
    Array.isArray(value) ? value.length > 0 : value !== undefined && value !== '';
  return Object.fromEntries(keys.flatMap((key) => (isStated(draft[key]) ? [[key, draft[key]]] : [])));
}

function addToOffer(offer: OfferDraft, added: Added): void {
  if (added.stockQuantity !== undefined) offer.inStock = undefined;
  Object.assign(offer, stated(added, OFFER_KEYS));
  if (added.options) offer.options = { ...offer.options, ...added.options };
  offer.skip ??= added.skip;
}

/** Lays the columns that a merchant added to a known export, and the fields of a mapping, over what it reads. */
export function withAddedColumns(table: Table, header: string[], rules: FeedRules): Table {
  const { mapping = {} } = rules;
  const paths = mappedPaths(mapping);
  const allPaths = [paths, mapping.options, mapping.metadata].flatMap((each) =>
    Object.values<string>(each ?? {}),
  );
  const mapped = new Set(allPaths.map((path) => indexOfPath(header, path)));
  const own = new Set([...Object.values(table.places).flat(), ...(table.unused ?? [])]);
  const ownPrice = table.places.price?.[0];
  const names = header.map((name, at) =>
    mapped.has(at) || !own.has(at) ? name : at === ownPrice ? 'price' : '',
  );
  const columns = { ...findColumns(names, rules), optionPairs: [] };
  if (columns.problem) throw new InputError(columns.problem);

  const lacking = Object.entries(ADDED_IF_LACKING).flatMap(([field, fields]) =>
    table.places[field] ? [] : fields,
  );
  keepFields(
    columns,
    (field) => paths[field] !== undefined || ADDED.includes(field) || lacking.includes(field),
  );
  const isOwnPrice = paths.price === undefined && columns.places.price?.[0] === ownPrice;
  const addsNothing =
    isOwnPrice &&
    Object.keys(columns.places).every((field) => field === 'price') &&
    columns.laterPrices.length === 0;
  if (addsNothing && mapped.size === 0 && !mapping.priceUnit) return table;

  const places: Places = { ...table.places, ...columns.places };
  if (columns.places.published)
    places.published = [...(table.places.published ?? []), ...columns.places.published];
  const map = rowMapper(columns, rules);
  const keys = [...OFFER_KEYS, ...PRODUCT_KEYS, 'options', 'metadata', 'skip'] as const;
  const wanted = keys.filter((key) => !(key === 'price' && isOwnPrice) && !(key === 'id' && !paths.id));

  async function* read(rows: AsyncIterable<TableRow>): AsyncGenerator<ProductDraft> {
    const waiting = new Map<number, Added>();
    async function* noted(): AsyncGenerator<TableRow> {
      for await (const row of rows) {
        const added = stated(map(row.cells, row.row), wanted);
        if (Object.keys(added).length > 0) waiting.set(row.row, added);
        yield row;
      }
    }
    for await (const draft of table.read(noted())) {
      const offers = [draft, ...(draft.variants ?? [])];
      const added = waiting.get(draft.row) ?? {};
      Object.assign(draft, stated(added, PRODUCT_KEYS));
      if (added.metadata) draft.metadata = { ...draft.metadata, ...added.metadata };
      for (const offer of offers) {
        addToOffer(offer, waiting.get(offer.row) ?? {});
        if (added.taxIncluded === undefined) continue;
        offer.taxIncluded ??= added.taxIncluded;
        offer.taxRatePercent ??= added.taxRatePercent;
      }
      // Magento may sell one row both alone and as a variant.
      if (!table.reusesRows) for (const { row } of offers) waiting.delete(row);
      yield draft;
    }
  }
  return { ...table, places, read };
}
