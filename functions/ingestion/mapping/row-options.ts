import type { FieldMapping } from '../../merchants/config/mapping';
import { isRecord } from '../../platform/json';
import type { Field } from './column-names';
import type { Columns } from './columns';
import { quoted, type ProductDraft } from './draft';
import { pathReader, type Reader } from './paths';
import { recordsOf, textOf } from './values';

type Texts = Record<string, string>;
type ReadTexts = (cells: readonly unknown[]) => Texts | undefined;

const OPTIONS: Field[] = ['Color', 'Size', 'Material', 'Pattern', 'Flavour', 'Variant'];
const MAX_COMBINATIONS = 2000;
const LIST_SEPARATOR = /[,;|]/;
/** "S, M, L", "S/M/L" or "28, 30, 32", but not "S/M" or "1,5". */
const SIZE_LIST =
  /^(?:\d?X*[SML](?: ?[,;|] ?\d?X*[SML])+|\d?X*[SML](?:(?: ?\/ ?| )\d?X*[SML]){2,}|\d\d?(?:(?:, | ?[;|] ?)\d\d?)+|\d\d?(?:[,/]\d\d?){2,})$/i;
const SIZE_RANGE = /^X*S ?(?:-|–|to) ?\d?X*L$/i;
const SIZE_SEPARATOR = /[,;|/ ]/;

/** Reads these fields, and these labelled paths, as texts by name. */
export function textsReader({ names, readers }: Columns, fields: Field[], paths: Texts = {}): ReadTexts {
  const named = [
    ...fields.map((field) => [field, readers[field]] as const),
    ...Object.entries(paths).map(([name, path]) => [name, pathReader(names, path)] as const),
  ].flatMap(([name, read]): [string, Reader][] => (read ? [[name, read]] : []));
  return (cells) => {
    if (named.length === 0) return undefined;
    const values: Texts = {};
    for (const [name, read] of named) {
      const value = read(cells);
      values[name] = Array.isArray(value) ? value.map(textOf).join(', ') : textOf(value);
    }
    return values;
  };
}

/** `{"size": "M"}`, also as text in a cell, or `[{name: "Size", value: "M"}]`. */
function listedOptions(value: unknown): [string, string][] {
  if (typeof value === 'string')
    return [...value.slice(0, 2000).matchAll(/"([^"]+)" ?: ?(?:"([^"]*)"|([\d.]+))/g)].map(
      ([, name = '', text, number]) => [name, text ?? number ?? ''],
    );
  if (isRecord(value)) return Object.entries(value).map(([name, each]) => [name, textOf(each)]);
  return recordsOf(value).map(({ name, value }) => [textOf(name), textOf(value)]);
}

export function optionsReader(columns: Columns, mapping: FieldMapping): ReadTexts {
  const { optionPairs, readers } = columns;
  const readNamed = textsReader(columns, mapping.options ? [] : OPTIONS, mapping.options);
  if (optionPairs.length === 0 && !readers.optionList) return readNamed;
  // Only a product's first row names its options.
  const latestNames = optionPairs.map((_, index) => `Option ${index + 1}`);
  return (cells) => {
    const options = new Map(Object.entries(readNamed(cells) ?? {}));
    const listed = listedOptions(readers.optionList?.(cells));
    for (const [index, { name, value }] of optionPairs.entries()) {
      const label = (latestNames[index] = textOf(cells[name]) || (latestNames[index] ?? ''));
      // Wix puts a colour's code before its name.
      listed.push([label, textOf(cells[value]).replace(/(?<=^|;)#[\da-f]{3,8}:/gi, '')]);
    }
    for (const [name, value] of listed) {
      if (!value || /^default title$/i.test(value)) continue;
      for (const key of options.keys()) if (key.toLowerCase() === name.toLowerCase()) options.delete(key);
      options.set(name, value);
    }
    return Object.fromEntries(options);
  };
}

/** Moves the options that list several values out of the draft, and gives them. */
export function takeChoices(
  draft: ProductDraft,
  { readers, known }: Columns,
  cells: readonly unknown[],
): [string, string[]][] {
  const choices: [string, string[]][] = [];
  const add = (name: string, text: string, separator: string | RegExp): void => {
    const values = [...new Set(text.split(separator).map(textOf).filter(Boolean))];
    if (SIZE_RANGE.test(text))
      draft.skip ??= `Its sizes ${quoted(text)} are a range. List each, as in "S, M, L".`;
    if (values.length < 2) return;
    choices.push([name, values]);
    delete draft.options?.[name];
  };
  for (const name in draft.options) {
    const text = draft.options[name] ?? '';
    if (known?.choiceSeparator) add(name, text, known.choiceSeparator);
    else if (name === 'Size' && SIZE_LIST.test(text)) add(name, text, SIZE_SEPARATOR);
    else if (name === 'Size' && SIZE_RANGE.test(text)) add(name, text, LIST_SEPARATOR);
  }
  for (const [name, read] of [
    ['Size', readers.sizeChoices],
    ['Color', readers.colorChoices],
    ['Flavour', readers.flavourChoices],
  ] as const) {
    if (!read || draft.options?.[name]) continue;
    const text = [read(cells)].flat().map(textOf).join();
    add(name, text, SIZE_LIST.test(text) ? SIZE_SEPARATOR : LIST_SEPARATOR);
  }
  return choices;
}

/** One variant for each combination, all at the row's price and drawing on its stock. */
export function offerChoices(draft: ProductDraft, choices: [string, string[]][]): void {
  if (choices.reduce((count, [, values]) => count * values.length, 1) > MAX_COMBINATIONS) {
    draft.skip ??= `Its options are over the limit of ${MAX_COMBINATIONS} combinations.`;
    return;
  }
  const combinations = choices.reduce<Texts[]>(
    (earlier, [name, values]) =>
      earlier.flatMap((options) => values.map((value) => ({ ...options, [name]: value }))),
    [{}],
  );
  const { id, name, sku, description, imageUrl, metadata, stockQuantity, ...offer } = draft;
  const inStock = draft.inStock ?? (stockQuantity === undefined ? undefined : stockQuantity >= 1);
  draft.variants = combinations.map((options) => ({ ...offer, inStock, options }));
  if (stockQuantity !== undefined && inStock === stockQuantity >= 1)
    draft.sharedStockQuantity = stockQuantity;
}
