import { settingName, type FieldMapping } from '../../merchants/config/mapping';
import { sum } from '../../platform/collections';
import { isRecord, type PlainRecord } from '../../platform/json';
import type { Columns } from './columns';
import { quoted, type OfferDraft } from './draft';
import { nameKey, quantityOf, recordsOf, statusOf, textOf, unlessNothing, type Status } from './values';

export type ReadInto = (draft: OfferDraft, cells: readonly unknown[]) => void;

const WEIGHT_OR_VOLUME = /\d ?(?:k?g|k?gm?s|gm|grams?|ml|l|ltrs?|lit(?:re|er)s?|oz|lbs?)\.?$/i;
/** "Status" also holds these, which decide nothing. */
const BADGE =
  /^(?:new(?: arrivals?| launch)?|featured|best ?sell\w+|popular|trending|hot|(?:on )?(?:sale|offer)|regular|normal|ok|fresh|used|refurbished|(?:fast|slow)[ -]moving)$/i;
const STATUS_KEY =
  /^(?:is)?(?:available|instock|availableforsale|orderable)$|status$|^(?:state|availability|text|name|label)$/;
const COUNT_KEY =
  /^(?:available|stock|total)?(?:quantity|qty|count|stock|level|onhand|available|total|value|amount)$/;

function readStatus(value: unknown, { yesValues, noValues }: FieldMapping): Status | undefined {
  const isValue = (word: string): boolean => nameKey(word) === nameKey(textOf(value));
  return yesValues?.some(isValue) ? 'yes' : noValues?.some(isValue) ? 'no' : statusOf(value);
}

function notUnderstood(what: string, value: unknown): string {
  const fix = `add it to "yesValues" or "noValues" in the ${settingName('mapping')}`;
  return `The ${what} ${quoted(textOf(value))} is not understood: ${fix}.`;
}

/** True for a blank, a count or a known word. */
function isStockValue(value: unknown, mapping: FieldMapping): boolean {
  const text = unlessNothing(textOf(value));
  return text === '' || text === '∞' || (quantityOf(value) ?? readStatus(value, mapping)) !== undefined;
}

function valuesAt(record: PlainRecord, key: RegExp): unknown[] {
  return Object.keys(record).flatMap((name) => (key.test(nameKey(name)) ? [record[name]] : []));
}

/** Takes `{available: false}`, `{quantity: 3}` or a list of warehouses apart. */
function stockIn(value: unknown): { stated?: unknown; counted?: number } | undefined {
  const records = typeof value === 'object' ? recordsOf(value) : [];
  if (records.length === 0 || (isRecord(value) && '#text' in value)) return undefined;
  const counts = records.flatMap(
    (record) =>
      valuesAt(record, COUNT_KEY)
        .map((each) => quantityOf(each))
        .find((count) => count !== undefined) ?? [],
  );
  const words = records.flatMap((record) => valuesAt(record, STATUS_KEY));
  if (records.length > 1 && counts.length > 0) return { counted: sum(counts) };
  const stated =
    words.find((word) => ['no', 'sold-out'].includes(statusOf(word) ?? '')) ?? words.findLast(statusOf);
  if (counts.length > 0) return { stated, counted: counts[0] };
  return { stated: stated ?? words[0] ?? JSON.stringify(value) };
}

/** Reads the flags that take a row off sale. */
export function publishedReader({ names, places, readers }: Columns, mapping: FieldMapping): ReadInto {
  const flags = (places.published ?? []).map((index) => ({
    index,
    // "State" may hold a place, and "Visibility" where the product is shown.
    isYesOrNo: !mapping.published && !/state|visibility/i.test(names[index] ?? ''),
  }));
  const hiddenBy = (index: number, value: unknown): string =>
    `It is not published (${names[index]?.slice(0, 60)} is ${quoted(textOf(value))}).`;
  return (draft, cells) => {
    for (const { index, isYesOrNo } of flags) {
      const value = mapping.published ? readers.published?.(cells) : cells[index];
      const status = readStatus(value, mapping);
      if (status === 'no') draft.skip ??= hiddenBy(index, value);
      else if (status === 'sold-out') draft.inStock = false;
      // A date is when it was published.
      else if (
        !status &&
        isYesOrNo &&
        /^\D+$/.test(unlessNothing(textOf(value))) &&
        !BADGE.test(textOf(value))
      )
        draft.skip ??= notUnderstood(`${quoted(names[index] ?? '')} value`, value);
    }
    for (const index of places.hidden ?? [])
      if (statusOf(cells[index]) === 'yes') draft.skip ??= hiddenBy(index, cells[index]);
  };
}

export function stockReader({ names, places, readers }: Columns, mapping: FieldMapping): ReadInto {
  const counts = places.stockQuantity ?? [];
  const isBareQuantity =
    !mapping.stockQuantity && /^(?:q(?:uanti)?ty|मात्रा)\W*$/i.test(names[counts[0] ?? -1] ?? '');
  const countNames = counts.map((index) => quoted(names[index] ?? '')).join(' and ');

  return (draft, cells) => {
    let [stated, counted] = [readers.inStock?.(cells), readers.stockQuantity?.(cells)];
    const [inStated, inCounted] = [stockIn(stated), stockIn(counted)];
    if (inStated || inCounted) {
      stated = (inStated ? inStated.stated : stated) ?? inCounted?.stated;
      counted = (inCounted ? inCounted.counted : counted) ?? inStated?.counted;
    }
    // People put counts under "In stock", and words under "Stock".
    const quantity = quantityOf(counted, draft.price);
    const status =
      readStatus(stated, mapping) ?? (quantity === undefined ? readStatus(counted, mapping) : undefined);
    const count = quantity ?? (status ? undefined : quantityOf(stated, draft.price));
    const sellsOn =
      status === 'back-order' ||
      statusOf(readers.tracksStock?.(cells)) === 'no' ||
      statusOf(readers.backorders?.(cells)) === 'yes';
    if (!sellsOn) draft.stockQuantity = count;
    if (status || sellsOn) draft.inStock = status !== 'no' && status !== 'sold-out';
    if (statusOf(readers.outOfStock?.(cells)) === 'yes') draft.inStock = false;

    // Once it is known to be out of stock, no other value can sell it.
    if (draft.inStock !== false) {
      for (const value of [stated, counted, readers.outOfStock?.(cells)])
        if (!isStockValue(value, mapping)) draft.skip ??= notUnderstood('stock', value);
    }
    if (
      counts.length > 1 &&
      counts.some((at) => (quantityOf(cells[at], draft.price) ?? quantity) !== quantity)
    )
      draft.skip ??= `${countNames} could each be the stock. Name one as "stockQuantity" in the ${settingName('mapping')}.`;
    if (isBareQuantity && !readers.unit && WEIGHT_OR_VOLUME.test(textOf(counted)))
      draft.skip ??= `Its quantity ${quoted(textOf(counted))} could be the pack size or the stock. Name that column as "unit" or "stockQuantity" in the ${settingName('mapping')}.`;
  };
}
