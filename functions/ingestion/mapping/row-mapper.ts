import { settingName, type FieldMapping } from '../../merchants/config/mapping';
import { isRecord, type PlainRecord } from '../../platform/json';
import { FIELDS, type Field } from './column-names';
import { findColumns, pathReader, type Reader } from './columns';
import { quoted, type OfferDraft, type ProductDraft, type ReadRules } from './draft';
import { isDeleted, readPrices, readStock, readTaxRate, unlessNothing } from './row-fields';
import { categoryPathOf, firstUrl, recordsOf, textOf } from './values';

/** A product, or with `group` one variant of it. */
export interface MappedRow extends ProductDraft {
  group?: string;
}

type RowMapper = (cells: readonly unknown[], row: number) => MappedRow;
type NamedReaders = [string, Reader][];

const OPTIONS: Field[] = ['Color', 'Size', 'Material', 'Pattern', 'Flavour', 'Variant'];
const METADATA: Field[] = ['brand', 'tags', 'barcode', 'url'];
const TOTAL = /^(?:grand |sub-? ?)?total:?$/i;
const WEIGHT_OR_VOLUME = /\d ?(?:k?g|k?gm?s|gm|grams?|ml|l|ltrs?|lit(?:re|er)s?|oz|lbs?)\.?$/i;
const MAX_KEYS = 2000;
const MAX_REMEMBERED_SHAPES = 500;

/** The path that the mapping gives for each field. */
export function mappedPaths(mapping: FieldMapping = {}): Partial<Record<Field, string>> {
  const all: PlainRecord = { ...mapping, variants: mapping.variants?.path, deleted: mapping.deleted?.path };
  return Object.fromEntries(
    FIELDS.flatMap((field) => (typeof all[field] === 'string' ? [[field, all[field]]] : [])),
  );
}

function readNamed(readers: NamedReaders, cells: readonly unknown[]): Record<string, string> | undefined {
  if (readers.length === 0) return undefined;
  const values: Record<string, string> = {};
  for (const [name, read] of readers) {
    const value = read(cells);
    values[name] = Array.isArray(value) ? value.map(textOf).join(', ') : textOf(value);
  }
  return values;
}

function variantsOf(value: unknown): PlainRecord[] {
  // XML wraps the list: <variants><variant>…</variant></variants>.
  const inner = isRecord(value) && Object.keys(value).length === 1 ? recordsOf(Object.values(value)[0]) : [];
  return inner.length > 0 ? inner : recordsOf(value);
}

/** A variant with no price field at all sells at its product's price. One with a blank price does not. */
function inherit(variant: MappedRow, parent: ProductDraft): OfferDraft {
  const { price, salePrice, saleStartsAt, saleEndsAt, priceUnit } = parent;
  return {
    ...variant,
    ...(variant.price === undefined && { price, priceUnit }),
    ...(variant.price === undefined && !variant.salePrice && { salePrice, saleStartsAt, saleEndsAt }),
    currency: variant.currency || parent.currency,
    inStock:
      variant.inStock ??
      (variant.stockQuantity === undefined
        ? (parent.inStock ?? (parent.stockQuantity === undefined ? undefined : parent.stockQuantity > 0))
        : undefined),
    skip: variant.deleted ? 'It is deleted.' : variant.skip,
  };
}

/** Works out once where each field is among these names, and gives the function that reads a row. */
export function rowMapper(names: readonly string[], rules: ReadRules, isVariant = false): RowMapper {
  const { mapping = {} } = rules;
  const columns = findColumns(names, mappedPaths(mapping), rules.currency);
  const { readers } = columns;
  const named = (fields: Field[], paths: Record<string, string> = {}): NamedReaders =>
    [
      ...fields.map((field) => [field, readers[field]] as const),
      ...Object.entries(paths).map(([name, path]) => [name, pathReader(names, path)] as const),
    ].flatMap(([name, read]): NamedReaders => (read ? [[name, read]] : []));
  const options = named(mapping.options ? [] : OPTIONS, mapping.options);
  const metadata = named(METADATA, mapping.metadata);
  const priceUnit = mapping.priceUnit ?? (columns.price?.isMinor ? 'minor' : undefined);
  const { yesValues, noValues, variants } = mapping;
  const variantRules = {
    ...rules,
    mapping: { ...variants, yesValues, noValues, priceUnit: mapping.priceUnit },
  };
  const mapVariant = readers.variants && !isVariant ? recordMapper(variantRules, true) : undefined;
  // Google's and Facebook's groups have no parent row, so their other items need not wait for the file's end.
  const hasNoParentRows = /item.?group/i.test(textOf(readers.groupBy?.(names)));
  const mayKeyByName = !mapping.id && !isVariant;
  // Shops leave SKUs and barcodes blank, but a row with no id or serial number is rarely a product.
  const isIdOptional = !readers.id || /sku|code|ean|upc|gtin/i.test(textOf(readers.id(names)));
  const mayCountPackSize =
    !readers.unit &&
    !mapping.stockQuantity &&
    /^q(?:uanti)?ty\W*$/i.test(textOf(readers.stockQuantity?.(names)));

  return (cells, row) => {
    const draft: MappedRow = {
      row,
      skip: columns.problem,
      id: textOf(readers.id?.(cells)),
      name: textOf(readers.name?.(cells)),
      sku: textOf(readers.sku?.(cells)),
      priceUnit,
      description: textOf(readers.description?.(cells)),
      categoryPath: categoryPathOf(textOf(readers.category?.(cells))),
      unit: textOf(readers.unit?.(cells)),
      imageUrl: firstUrl(textOf(readers.imageUrl?.(cells))),
      options: readNamed(options, cells),
      metadata: readNamed(metadata, cells),
    };
    if (!mapping.id) draft.id ||= draft.sku;
    const isKeyedByName = mayKeyByName && isIdOptional && !draft.id;
    if (isKeyedByName)
      draft.id = idFromWords([draft.name, draft.unit, ...Object.values(draft.options ?? {})]);
    if (TOTAL.test(draft.name ?? '') && (isKeyedByName || !draft.id)) draft.skip = 'It is a total.';
    if (readers.subcategory && draft.categoryPath?.length === 1)
      draft.categoryPath.push(textOf(readers.subcategory(cells)));
    if (readers.groupBy) draft.group = unlessNothing(textOf(readers.groupBy(cells))).replace(/^0$/, '');
    if (hasNoParentRows && !draft.group) draft.group = undefined;
    if (readers.deleted) draft.deleted = isDeleted(readers.deleted(cells), mapping.deleted?.values);
    if (readers.taxRatePercent) readTaxRate(draft, readers.taxRatePercent(cells));
    readPrices(draft, columns, cells, rules.currency);
    readStock(draft, columns, cells, mapping);
    const count = mayCountPackSize ? textOf(readers.stockQuantity?.(cells)) : '';
    if (WEIGHT_OR_VOLUME.test(count))
      draft.skip ??= `Its quantity ${quoted(count)} could be the pack size or the stock. Name that column as "unit" or "stockQuantity" in the ${settingName('mapping')}.`;
    if (mapVariant)
      draft.variants = variantsOf(readers.variants?.(cells)).map((each) =>
        inherit(mapVariant(each, row), draft),
      );
    return draft;
  };
}

function idFromWords(words: unknown[]): string {
  return words.join(' ').trim().toLowerCase().replace(/\s+/g, '-');
}

/** As `rowMapper`, for records, whose keys may differ from one to the next. */
export function recordMapper(
  rules: ReadRules,
  isVariant = false,
): (record: PlainRecord, row: number) => MappedRow {
  const mappers = new Map<string, RowMapper>();
  let firstNames: string[] | undefined;
  return (record, row) => {
    const names = Object.keys(record);
    if (names.length > MAX_KEYS) return { row, skip: `It is over the limit of ${MAX_KEYS} fields.` };
    const shape = names.join('\n');
    let mapper = mappers.get(shape);
    if (!mapper) {
      if (mappers.size >= MAX_REMEMBERED_SHAPES) mappers.clear();
      // A key that the first record has and this one lacks is blank. No other key may stand in for its id or price.
      const lacking = (firstNames ??= names).filter((name) => !Object.hasOwn(record, name));
      mappers.set(shape, (mapper = rowMapper([...names, ...lacking], rules, isVariant)));
    }
    return mapper(Object.values(record), row);
  };
}
