import { mappedPaths, pathReader } from '../../ingestion/mapping/paths';
import { nameKey } from '../../ingestion/mapping/values';
import type { SampledColumn } from '../../ingestion/preview/record';
import { type FeedSettings, feedSettingsSchema } from '../../merchants/config/feed-settings';
import { InputError } from '../../platform/errors';

/** What a column can be chosen as, in a shopkeeper's words. */
export const COLUMN_USES = {
  name: 'Product name',
  price: 'Price',
  salePrice: 'Sale price',
  stockQuantity: 'Stock count',
  inStock: 'In stock (yes or no)',
  imageUrl: 'Picture link',
  description: 'Description',
  category: 'Category',
  subcategory: 'Subcategory',
  id: 'Product code',
  sku: 'SKU',
  unit: 'Pack size',
  options: 'A choice, such as size or colour',
  groupBy: 'Code shared by a product’s variants',
  published: 'On sale (yes or no)',
  saleStartsAt: 'Sale start date',
  saleEndsAt: 'Sale end date',
  currency: 'Currency',
  taxRatePercent: 'Tax rate',
  taxIncluded: 'Price includes tax (yes or no)',
  hsn: 'HSN code',
  weightGrams: 'Weight',
  ignore: 'Do not use',
} as const;

export const columnUseLabel = (use: string): string | undefined =>
  new Map<string, string>(Object.entries(COLUMN_USES)).get(use);

/** How to read a file. A blank leaves it to the reader, and what is left out stays as it is. */
export interface FileChoices {
  /** A key of `COLUMN_USES` for each of the sample's columns. */
  columns: (string | undefined)[];
  settings: Partial<Record<Exclude<keyof FeedSettings, 'mapping'>, string>>;
  mapping: {
    priceUnit?: string;
    weightUnit?: string;
    taxClasses?: Record<string, number>;
    yesValues?: string[];
    noValues?: string[];
  };
}

function withColumns(
  { mapping }: FeedSettings,
  columns: SampledColumn[],
  uses: FileChoices['columns'],
): object {
  const names = columns.map(({ name }) => name);
  const changed = columns.flatMap(({ name, chosen }, at) =>
    uses[at] === chosen ? [] : { name, use: uses[at] },
  );
  const isUnchanged = (path: string): boolean => !changed.some(({ name }) => nameKey(name) === nameKey(path));
  // A choice from an earlier file is forgotten once its column is gone.
  const isKept = ([, path]: [string, string]): boolean =>
    isUnchanged(path) && (names.length === 0 || pathReader(names, path) !== undefined);

  const before = Object.entries(mappedPaths(mapping)).filter(([field]) => columnUseLabel(field));
  const paths = new Map(before.filter(isKept));
  const options = Object.entries(mapping?.options ?? {}).filter(isKept);
  const ignore = (mapping?.ignore ?? []).filter(isUnchanged);
  for (const { name, use } of changed) {
    if (use === undefined) continue;
    const label = columnUseLabel(use);
    if (!label) throw new InputError(`Choose what “${name}” holds from its list.`);
    if (use === 'ignore') ignore.push(name);
    else if (use === 'options') options.push([name, name]);
    else if (!paths.has(use)) paths.set(use, name);
    else throw new InputError(`“${paths.get(use)}” and “${name}” cannot both be “${label}”. Choose one.`);
  }
  return {
    ...mapping,
    ...Object.fromEntries(before.map(([field]) => [field, undefined])),
    ...Object.fromEntries(paths),
    options: Object.fromEntries(options),
    ignore,
  };
}

function withoutBlanks(settings: object): object {
  const isBlank = (value: unknown): boolean =>
    value === undefined || (typeof value !== 'number' && Object.keys(value as object).length === 0);
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => !isBlank(value)));
}

export function withChoices(
  settings: FeedSettings,
  columns: SampledColumn[],
  choices: FileChoices,
): FeedSettings {
  const mapping = withoutBlanks({ ...withColumns(settings, columns, choices.columns), ...choices.mapping });
  const { data, error } = feedSettingsSchema.safeParse(
    withoutBlanks({ ...settings, ...choices.settings, mapping }),
  );
  if (data) return data;
  const [issue] = error.issues;
  throw new InputError(
    issue?.path[0] === 'imageBaseUrl'
      ? 'Write where your pictures are as a web address, such as https://example.com/images/.'
      : `One of those choices cannot be saved. ${issue?.message}.`,
  );
}
