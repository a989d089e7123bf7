import { isRecord, type PlainRecord } from '../../platform/json';
import type { Field } from './column-names';
import { findColumns, type Columns } from './columns';
import type { OfferDraft, ProductDraft, ReadRules } from './draft';
import { offerChoices, optionsReader, takeChoices, textsReader } from './row-options';
import { readPrices } from './row-prices';
import { publishedReader, stockReader } from './row-stock';
import { taxReader, weightReader } from './row-tax';
import { unreadColumnsReader } from './unread-columns';
import { categoryPathOf, firstUrl, recordsOf, statusOf, textOf, TOTAL, unlessNothing } from './values';

/** A product, or with `group` one variant of it. */
export interface MappedRow extends ProductDraft {
  group?: string;
  /** Such as "Product" or "Variant", in an export that says so. */
  rowType?: string;
}

type RowMapper = (cells: readonly unknown[], row: number) => MappedRow;

const METADATA: Field[] = ['brand', 'tags', 'barcode', 'url'];
const SERIAL = /^s(?:erial|[rl])?\W*(?:no|number)?\W*$/i;
const PER_UNIT = /\b(?:per|rs|inr|₹|price|rates?) (kg|dozen|litre|liter|ltr|metre|meter|100 ?g)\b/;
const MAX_KEYS = 2000;
const MAX_MADE_UP_ID_LENGTH = 240;
const MAX_REMEMBERED_SHAPES = 500;

function isDeleted(value: unknown, values: string[] | undefined): boolean {
  const text = unlessNothing(textOf(value));
  if (values) return values.some((each) => each.toLowerCase() === text.toLowerCase());
  return statusOf(text) === 'yes' || /^(?:d|deleted?|\d.{5,})$/i.test(text);
}

export function variantsOf(value: unknown): PlainRecord[] {
  // XML wraps the list: <variants><variant>…</variant></variants>.
  const inner = isRecord(value) && Object.keys(value).length === 1 ? recordsOf(Object.values(value)[0]) : [];
  return inner.length > 0 ? inner : recordsOf(value);
}

/** A variant with no price field at all sells at its product's price. One with a blank price does not. */
export function inherit(variant: MappedRow, parent: ProductDraft): OfferDraft {
  const { price, salePrice, saleStartsAt, saleEndsAt, priceUnit } = parent;
  return {
    ...variant,
    ...(variant.price === undefined && { price, priceUnit }),
    ...(variant.price === undefined && !variant.salePrice && { salePrice, saleStartsAt, saleEndsAt }),
    currency: variant.currency || parent.currency,
    taxIncluded: variant.taxIncluded ?? parent.taxIncluded,
    taxRatePercent: variant.taxRatePercent ?? parent.taxRatePercent,
    inStock:
      variant.inStock ??
      (variant.stockQuantity === undefined
        ? (parent.inStock ?? (parent.stockQuantity === undefined ? undefined : parent.stockQuantity > 0))
        : undefined),
    skip: variant.deleted ? 'It is deleted.' : variant.skip,
  };
}

/** The rules for the variants inside a record. */
export function variantRules(rules: ReadRules): ReadRules {
  const { yesValues, noValues, priceUnit, taxClasses, weightUnit, ignore, variants } = rules.mapping ?? {};
  return {
    ...rules,
    mapping: { ...variants, yesValues, noValues, priceUnit, taxClasses, weightUnit, ignore },
  };
}

function addVariants(draft: MappedRow, variants: MappedRow[]): void {
  draft.variants = variants.map((variant) => inherit(variant, draft));
  const [first] = variants;
  if (!first) return;
  // Some feeds describe a product only through its variants.
  draft.description ||= first.description;
  if (!draft.categoryPath?.length) draft.categoryPath = first.categoryPath;
  if (variants.every(({ name }) => name === first.name)) draft.name ||= first.name;
  const isCountShared = variants.every(({ stockQuantity }) => stockQuantity === undefined);
  if (isCountShared && draft.stockQuantity) draft.sharedStockQuantity = draft.stockQuantity;
}

/** Works out once how each field is read from these columns, and gives the function that reads a row. */
export function rowMapper(columns: Columns, rules: ReadRules, isVariant = false): RowMapper {
  const { mapping = {} } = rules;
  const { readers, names, places, known } = columns;
  const nameOf = (field: Field): string => names[places[field]?.[0] ?? -1] ?? '';
  const readOptions = optionsReader(columns, mapping);
  const readMetadata = textsReader(columns, METADATA, mapping.metadata);
  const steps = [
    stockReader(columns, mapping),
    publishedReader(columns, mapping),
    taxReader(columns, rules),
    weightReader(columns, rules),
    unreadColumnsReader(columns, rules),
  ].filter((step) => step !== undefined);
  const priceUnit = mapping.priceUnit ?? (columns.price?.isMinor ? 'minor' : undefined);
  const pricedPer = PER_UNIT.exec(columns.price?.words ?? '')?.[1] ?? '';
  const mapVariant = readers.variants && !isVariant ? recordMapper(variantRules(rules), true) : undefined;
  // Google's, Facebook's and OpenAI's groups have no parent row, so their other items need not wait for the file's end.
  const hasNoParentRows = /item.?group|^group.?id/i.test(nameOf('groupBy'));
  const mayKeyByName = !mapping.id && !isVariant;
  // Shops leave SKUs and barcodes blank, but a row with no id or serial number is rarely a product.
  const isIdOptional = !readers.id || /sku|code|ean|upc|gtin/i.test(nameOf('id'));
  const isEtsy = known?.name === 'Etsy';
  const mayShareIds = mayKeyByName && (isEtsy || SERIAL.test(nameOf('id')));
  const isWeightThePackSize =
    !readers.unit && !readers.groupBy && /^(?:weight|wt|grams)\W*$/i.test(nameOf('weightGrams'));
  const mayOfferChoices =
    !isVariant &&
    Boolean(
      readers.Size ??
      readers.sizeChoices ??
      readers.colorChoices ??
      readers.flavourChoices ??
      known?.choiceSeparator,
    );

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
      options: readOptions(cells),
      metadata: readMetadata(cells),
    };
    // Etsy lists the SKUs of all variations in one cell.
    if (isEtsy && draft.sku?.includes(','))
      [draft.id, draft.sku] = [draft.id === draft.sku ? '' : draft.id, ''];
    if (readers.groupBy) draft.group = unlessNothing(textOf(readers.groupBy(cells))).replace(/^0$/, '');
    if (hasNoParentRows && !draft.group) draft.group = undefined;
    const choices = mayOfferChoices && !draft.group ? takeChoices(draft, columns, cells) : undefined;
    if (!mapping.id) draft.id ||= draft.sku;
    const isKeyedByName = mayKeyByName && isIdOptional && !draft.id;
    if (isKeyedByName)
      draft.id = idFromWords([draft.name, draft.unit, ...Object.values(draft.options ?? {})]);
    if (isKeyedByName || mayShareIds) draft.mayShareId = true;
    if (TOTAL.test(draft.name ?? '') && (isKeyedByName || !draft.id)) draft.skip = 'It is a total.';
    if (readers.subcategory && draft.categoryPath?.length === 1)
      draft.categoryPath.push(textOf(readers.subcategory(cells)));
    if (readers.rowType) draft.rowType = textOf(readers.rowType(cells)).toLowerCase();
    if (readers.deleted) draft.deleted = isDeleted(readers.deleted(cells), mapping.deleted?.values);
    readPrices(draft, columns, cells, rules.currency);
    for (const step of steps) step(draft, cells);
    draft.unit ||= pricedPer;
    if (isWeightThePackSize)
      draft.unit ||= /^\d[\d.,]* ?\p{L}+$/u.exec(textOf(readers.weightGrams?.(cells)))?.[0];
    if (mapVariant)
      addVariants(
        draft,
        variantsOf(readers.variants?.(cells)).map((each) => mapVariant(each, row)),
      );
    if (choices?.length && !draft.variants?.length) offerChoices(draft, choices);
    return draft;
  };
}

function idFromWords(words: unknown[]): string {
  return words
    .join(' ')
    .trim()
    .toLowerCase()
    .replace(/\s+/g, '-')
    .slice(0, MAX_MADE_UP_ID_LENGTH)
    .replace(/\p{Cs}$/u, '');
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
      mappers.set(shape, (mapper = rowMapper(findColumns([...names, ...lacking], rules), rules, isVariant)));
    }
    return mapper(Object.values(record), row);
  };
}
