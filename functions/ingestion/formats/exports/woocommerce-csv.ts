import { quoted, type ProductDraft } from '../../mapping/draft';
import { createRowStore } from '../../mapping/row-store';
import {
  categoryPathOf,
  deepest,
  firstUrl,
  priceOf,
  quantityOf,
  statusOf,
  textOf,
} from '../../mapping/values';
import { cellAt, placesFrom, type Table, type TableFormat, type TableRow } from '../table';
import { findWooColumns, type WooColumns } from './woocommerce-header';
import { wooTypeProblem } from './woocommerce-json';
import { type WooVariation, wooVariants } from './woocommerce-variations';

const FIELD_NAMES = {
  type: 'rowType',
  summary: 'description',
  stock: 'stockQuantity',
  categories: 'category',
  images: 'imageUrl',
  parent: 'groupBy',
  brands: 'brand',
};

interface Line extends ProductDraft {
  /** The names by which a variation's Parent cell may point here. */
  aliases: string[];
  sharesParentStock: boolean;
  /** A variable product's values for each attribute. */
  choices?: [string, string[]][];
}

/** The exporter writes line breaks as \n, and an apostrophe before what a spreadsheet would take for a formula. */
function unescaped(text: string): string {
  return text
    .replace(/^'(?=[-=+@])/, '')
    .replace(/\\(\\n|n|,)/g, (_, escape: string) => (escape === 'n' ? '\n' : escape));
}

function listIn(cell: string): string[] {
  return cell.split(/(?<!\\),/).flatMap((item) => unescaped(item.trim()) || []);
}

function readLine(row: TableRow, at: WooColumns, type: string): Line {
  const text = (index: number): string => textOf(cellAt(row, index));
  const status = statusOf(text(at.inStock));
  const sellsOn =
    status === 'back-order' || text(at.backorders) === 'notify' || statusOf(text(at.backorders)) === 'yes';
  const isPublished = text(at.published) === '' || statusOf(text(at.published)) === 'yes';
  const options = at.attributes.map(({ name, value }) => [text(name), unescaped(text(value))]);
  const price = priceOf(cellAt(row, at.price));
  const stockQuantity = sellsOn ? undefined : quantityOf(cellAt(row, at.stock), price);
  const isListedInStock = status ? status === 'yes' || status === 'back-order' : undefined;
  const categories = listIn(text(at.categories)).map(categoryPathOf);
  return {
    row: row.row,
    skip:
      row.problem ??
      (isPublished
        ? wooTypeProblem(type)
        : `It is not published (Published is ${quoted(text(at.published))}).`),
    id: text(at.sku) || text(at.id),
    aliases: [text(at.id) && `id:${text(at.id)}`, text(at.sku)].filter(Boolean),
    sku: text(at.sku),
    name: unescaped(text(at.name)),
    description: unescaped(text(at.description) || text(at.summary)),
    categoryPath: deepest(categories),
    imageUrl: firstUrl(text(at.images)),
    metadata: { brand: text(at.brands), tags: text(at.tags) },
    options:
      type === 'variable'
        ? undefined
        : (Object.fromEntries(options.filter(([name]) => name)) as Record<string, string>),
    price,
    salePrice: priceOf(cellAt(row, at.salePrice)),
    saleStartsAt: text(at.saleStartsAt),
    saleEndsAt: text(at.saleEndsAt),
    // On import, WooCommerce also lets the count overrule "In stock?".
    inStock: (stockQuantity ?? 1) > 0 ? isListedInStock : false,
    stockQuantity,
    choices:
      type === 'variable'
        ? at.attributes.map(({ name, value }) => [text(name), listIn(text(value))])
        : undefined,
    sharesParentStock: text(at.stock) === 'parent',
  };
}

function toVariant(line: Line, parent: Line): WooVariation {
  const hasOptions = Object.values(line.options ?? {}).some(Boolean);
  return {
    ...line,
    name: hasOptions ? '' : line.name?.replace(`${parent.name} - `, ''),
    options: line.options ?? {},
  };
}

/** The Type cell is a list, such as "simple, downloadable, virtual". */
function typeOf(cell: unknown): string {
  const types = textOf(cell).toLowerCase().split(',').map(textOf);
  return types.find((type) => type && type !== 'downloadable' && type !== 'virtual') ?? 'simple';
}

export const woocommerceCsv: TableFormat = (header) => {
  const at = findWooColumns(header);
  if (!at) return undefined;
  const { attributes, ...plain } = at;
  const options = attributes.flatMap(({ name, value }) => [name, value]).filter((index) => index >= 0);

  const read: Table['read'] = async function* (rows) {
    const [parents, variations] = [createRowStore<Line>(), createRowStore<Line>()];
    try {
      for await (const row of rows) {
        const type = typeOf(cellAt(row, at.type));
        const line = readLine(row, at, type);
        if (type === 'variation')
          variations.add(textOf(cellAt(row, at.parent)).replace(/^id:\s*/i, 'id:'), line);
        else if (type === 'variable') parents.add(String(row.row), line);
        else yield line;
      }
      const orphans = new Set(variations.keys());
      for (const key of parents.keys()) {
        for (const parent of parents.get(key)) {
          const lines = parent.aliases.flatMap((alias) =>
            orphans.delete(alias) ? variations.get(alias) : [],
          );
          if (lines.length === 0) parent.skip ??= 'It is a variable product with no variations in this file.';
          const variants = lines.sort((a, b) => a.row - b.row).map((line) => toVariant(line, parent));
          yield { ...parent, ...wooVariants(parent, new Map(parent.choices), variants) };
        }
      }
      for (const key of orphans)
        for (const { row } of variations.get(key))
          yield {
            row,
            skip: `It is a variation whose parent, ${quoted(key)}, is not a variable product in this file.`,
          };
    } finally {
      parents.close();
      variations.close();
    }
  };
  return { format: 'WooCommerce CSV', places: { ...placesFrom(plain, FIELD_NAMES), options }, read };
};
