import { mapValues } from '../../../platform/collections';
import type { OfferDraft, ProductDraft } from '../../mapping/draft';
import { createRowStore, type RowFormat } from '../../mapping/row-store';
import { categoryPathOf, priceOf, quantityOf, statusOf, textOf, TOTAL } from '../../mapping/values';
import { cellAt, columnFinder, placesFrom, type Table, type TableFormat } from '../table';

/** Each column's old and new names. */
const COLUMNS = {
  title: ['Title'],
  price: ['Variant Price', 'Price'],
  body: ['Body (HTML)', 'Description'],
  vendor: ['Vendor'],
  type: ['Type', 'Custom Product Type'],
  category: ['Product Category', 'Standardized Product Type'],
  tags: ['Tags'],
  published: ['Published', 'Published on online store'],
  status: ['Status'],
  sku: ['Variant SKU', 'SKU'],
  tracker: ['Variant Inventory Tracker', 'Inventory tracker'],
  quantity: ['Variant Inventory Qty', 'Inventory quantity'],
  policy: ['Variant Inventory Policy', 'Continue selling when out of stock'],
  image: ['Image Src', 'Product image URL'],
  variantImage: ['Variant Image', 'Variant image URL'],
  grams: ['Variant Grams', 'Weight value (grams)'],
  taxable: ['Variant Taxable', 'Charge tax'],
  name1: ['Option1 Name'],
  value1: ['Option1 Value'],
  name2: ['Option2 Name'],
  value2: ['Option2 Value'],
  name3: ['Option3 Name'],
  value3: ['Option3 Value'],
};

const FIELD_NAMES = {
  title: 'name',
  body: 'description',
  vendor: 'brand',
  type: 'category',
  status: 'published',
  tracker: 'tracksStock',
  quantity: 'stockQuantity',
  policy: 'backorders',
  image: 'imageUrl',
  variantImage: 'imageUrl',
  grams: 'weightGrams',
  ...Object.fromEntries(
    [1, 2, 3].flatMap((number) => [`name${number}`, `value${number}`]).map((key) => [key, 'options']),
  ),
};

/** Where each column is among a line's cells. */
const AT = Object.fromEntries(Object.keys(COLUMNS).map((key, index) => [key, index])) as Record<
  keyof typeof COLUMNS,
  number
>;
const OPTIONS = [
  [AT.name1, AT.value1],
  [AT.name2, AT.value2],
  [AT.name3, AT.value3],
] as const;

/** A row's cells in the order of COLUMNS. Lists go through the row store quicker than named fields. */
type Line = [row: number, problem: string, cells: unknown[]];

const SEPARATOR = '\x1f';
const isJoinable = (cell: unknown): boolean =>
  typeof cell === 'string' && !cell.includes(SEPARATOR) && !cell.includes('\0');

/** Joining text is three times as quick as JSON, which is left for a workbook's numbers and dates. */
const LINE_FORMAT: RowFormat<Line> = {
  stringify(line) {
    const [row, problem, cells] = line;
    if (!isJoinable(problem) || !cells.every(isJoinable)) return JSON.stringify(line);
    return row + SEPARATOR + problem + SEPARATOR + cells.join(SEPARATOR);
  },
  parse(text) {
    if (text.startsWith('[')) return JSON.parse(text) as Line;
    const parts = text.split(SEPARATOR);
    return [Number(parts[0]), parts[1] ?? '', parts.slice(2)];
  },
};

/** Undefined for a row that only adds an image. */
function toVariant(
  [row, problem, cells]: Line,
  lead: unknown[],
  hasTracker: boolean,
): OfferDraft | undefined {
  const price = priceOf(cells[AT.price]);
  if (price === '' && !problem && OPTIONS.every(([, value]) => textOf(cells[value]) === '')) return undefined;
  const options: Record<string, string> = {};
  for (const [index, [name, value]] of OPTIONS.entries()) {
    const text = textOf(cells[value]);
    if (text && text.toLowerCase() !== 'default title')
      options[textOf(lead[name]) || `Option ${index + 1}`] = text;
  }
  const policy = textOf(cells[AT.policy]).toLowerCase();
  const isTracked = !hasTracker || textOf(cells[AT.tracker]) !== '';
  const sellsOn = policy === 'continue' || statusOf(policy) === 'yes';
  return {
    row,
    skip: problem || undefined,
    // Shopify puts an apostrophe before digits so that spreadsheets keep them as text.
    sku: textOf(cells[AT.sku]).replace(/^'/, ''),
    price,
    stockQuantity: isTracked && !sellsOn ? quantityOf(cells[AT.quantity], price) : undefined,
    imageUrl: textOf(cells[AT.variantImage]),
    options,
    weightGrams: quantityOf(cells[AT.grams]),
    taxRatePercent: statusOf(cells[AT.taxable]) === 'no' ? 0 : undefined,
  };
}

function toProduct(handle: string, lines: Line[], hasTracker: boolean): ProductDraft {
  const [row = 0, problem, lead = []] =
    lines.find(([, , cells]) => textOf(cells[AT.title])) ?? lines[0] ?? [];
  const variants = lines
    .map((line) => toVariant(line, lead, hasTracker))
    .filter((each) => each !== undefined);
  // SKUs may be blank or shared, while Shopify keeps each set of option values unique.
  if (variants.length > 1 && new Set(variants.map(({ sku }) => sku)).size < variants.length)
    for (const variant of variants) variant.id = Object.values(variant.options ?? {}).join(' / ');
  const isHidden = statusOf(lead[AT.published]) === 'no' || statusOf(lead[AT.status]) === 'no';
  const taxonomy = categoryPathOf(textOf(lead[AT.category])).filter((part) => part !== 'Uncategorized');
  const type = textOf(lead[AT.type]);
  return {
    row,
    skip: problem || (isHidden ? 'It is not published.' : undefined),
    id: handle,
    name: textOf(lead[AT.title]),
    description: textOf(lead[AT.body]),
    categoryPath: type ? categoryPathOf(type) : taxonomy,
    imageUrl: textOf(lead[AT.image]) || lines.map(([, , cells]) => textOf(cells[AT.image])).find(Boolean),
    metadata: {
      brand: textOf(lead[AT.vendor]),
      tags: textOf(lead[AT.tags]),
      categoryPath: taxonomy.join(' > '),
    },
    variants,
  };
}

export const shopifyCsv: TableFormat = (header) => {
  const column = columnFinder(header);
  const needed = [COLUMNS.title, COLUMNS.price, ['Variant Price', 'URL handle', 'Option1 Value']];
  const handleAt = column('Handle', 'URL handle');
  if (handleAt < 0 || needed.some((names) => column(...names) < 0)) return undefined;
  const places = Object.values(COLUMNS).map((names) => column(...names));
  const hasTracker = column(...COLUMNS.tracker) >= 0;

  const read: Table['read'] = async function* (rows) {
    const store = createRowStore(LINE_FORMAT);
    try {
      for await (const row of rows) {
        const cells = places.map((index) => cellAt(row, index) ?? '');
        const givenHandle = textOf(cellAt(row, handleAt));
        // Shopify makes a missing handle from the title.
        const handle = givenHandle || textOf(cells[AT.title]).toLowerCase().replace(/\s+/g, '-');
        if (!givenHandle && TOTAL.test(textOf(cells[AT.title])))
          yield { row: row.row, skip: 'It is a total.' };
        else if (handle) store.add(handle, [row.row, row.problem ?? '', cells]);
        else yield { row: row.row, skip: 'It has no handle.' };
      }
      for (const handle of store.keys()) yield toProduct(handle, store.get(handle), hasTracker);
    } finally {
      store.close();
    }
  };
  return {
    format: 'Shopify CSV',
    places: placesFrom({ id: handleAt, ...mapValues(AT, (at) => places[at] ?? -1) }, FIELD_NAMES),
    unused: [column('Tax code', 'Variant Tax Code')],
    read,
  };
};
