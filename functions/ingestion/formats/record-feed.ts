import { isRecord, type PlainRecord } from '../../platform/json';
import type { ColumnReport } from '../entry';
import { findColumns } from '../mapping/columns';
import type { ProductDraft } from '../mapping/draft';
import { indexOfPath, mappedPaths, pathSteps } from '../mapping/paths';
import { recordDrafts } from '../mapping/record-drafts';
import { variantRules, variantsOf } from '../mapping/row-mapper';
import { replacesExport, withAddedColumns } from './added-columns';
import { columnReport, joinedReports } from './column-report';
import { isAcpProduct } from './exports/acp-json';
import { isShopifyProduct, shopifyDrafts } from './exports/shopify-json';
import { isWooProduct, wooDrafts } from './exports/woocommerce-json';
import { MAX_COLUMNS } from './limits';
import { placesOf } from './plain-table';
import { placesFrom, type FeedRules, type OpenFeed, type TableRow } from './table';

type Records = () => AsyncIterable<unknown>;

interface JsonExport {
  format: string;
  isOwn(record: PlainRecord): boolean;
  drafts(records: AsyncIterable<unknown>): AsyncIterable<ProductDraft>;
  /** The field that each of its keys gives. */
  fields: Record<string, string>;
}

const JSON_EXPORTS: JsonExport[] = [
  {
    format: 'Shopify JSON',
    isOwn: isShopifyProduct,
    drafts: shopifyDrafts,
    fields: {
      id: 'id',
      title: 'name',
      body_html: 'description',
      product_type: 'category',
      vendor: 'brand',
      tags: 'tags',
      status: 'published',
      published_at: 'published',
      image: 'imageUrl',
      images: 'imageUrl',
      options: 'options',
      variants: 'variants',
    },
  },
  {
    format: 'WooCommerce JSON',
    isOwn: isWooProduct,
    drafts: wooDrafts,
    fields: {
      id: 'id',
      name: 'name',
      sku: 'sku',
      type: 'rowType',
      status: 'published',
      description: 'description',
      short_description: 'description',
      categories: 'category',
      tags: 'tags',
      images: 'imageUrl',
      price: 'price',
      regular_price: 'price',
      sale_price: 'salePrice',
      date_on_sale_from: 'saleStartsAt',
      date_on_sale_from_gmt: 'saleStartsAt',
      date_on_sale_to: 'saleEndsAt',
      date_on_sale_to_gmt: 'saleEndsAt',
      stock_status: 'inStock',
      stock_quantity: 'stockQuantity',
      manage_stock: 'tracksStock',
      backorders: 'backorders',
      attributes: 'options',
      variations: 'variants',
      parent_id: 'groupBy',
    },
  },
];

/** Of a store's own record, only the tax, the weight and what a mapping names are read beyond the export's keys. */
function exportFeed(
  { format, drafts, fields }: JsonExport,
  sample: PlainRecord,
  records: Records,
  rules: FeedRules,
): OpenFeed {
  const mapped = Object.values(mappedPaths(rules.mapping)).map((path) => pathSteps(path)[0] ?? path);
  const keys = Object.keys(sample).slice(0, MAX_COLUMNS);
  const names = [...keys, ...mapped.filter((key) => indexOfPath(keys, key) < 0)];
  const at = Object.fromEntries(Object.keys(fields).map((key) => [key, names.indexOf(key)]));
  const unused = names.flatMap((name, index) => (/tax|gst|hsn|weight/i.test(name) ? [] : index));
  async function* unpacked(rows: AsyncIterable<TableRow>): AsyncGenerator<unknown> {
    for await (const { cells } of rows) yield cells.at(-1);
  }
  // Each row carries its whole record as one more cell.
  async function* rows(): AsyncGenerator<TableRow> {
    let row = 0;
    for await (const record of records())
      yield {
        row: ++row,
        cells: [...names.map((name) => (isRecord(record) ? record[name] : undefined)), record],
      };
  }
  const own = {
    format,
    places: placesFrom(at, fields),
    unused,
    read: (rows: AsyncIterable<TableRow>) => drafts(unpacked(rows)),
  };
  const table = withAddedColumns(own, names, rules);
  return {
    columns: columnReport(format, names, table.places, [Object.values(sample)], rules),
    drafts: () => (table === own ? drafts(records()) : table.read(rows())),
  };
}

function recordReport(format: string, record: PlainRecord, rules: FeedRules, prefix = ''): ColumnReport {
  const [names, values] = [Object.keys(record).slice(0, MAX_COLUMNS), Object.values(record)];
  const columns = findColumns(names, rules);
  const report = columnReport(
    columns.known?.name ?? format,
    names.map((name) => prefix + name),
    placesOf(columns, rules),
    [values],
    rules,
  );
  const [variant] = prefix ? [] : variantsOf(columns.readers.variants?.(values));
  if (!variant) return report;
  const list = names[columns.places.variants?.[0] ?? -1];
  return joinedReports(report.format, [
    report,
    recordReport(format, variant, variantRules(rules), `${list}.`),
  ]);
}

/** Chooses how to read a JSON or XML file's records, by the first of them. */
export function recordFeed(
  format: string,
  sample: PlainRecord,
  records: Records,
  given: FeedRules,
): OpenFeed {
  const { mapping = {} } = given;
  given.onRows?.([Object.keys(sample), Object.values(sample)]);
  const known = replacesExport(given) ? undefined : JSON_EXPORTS.find(({ isOwn }) => isOwn(sample));
  if (known) return exportFeed(known, sample, records, given);
  const isAcp = !mapping.priceUnit && !mapping.variants?.price && isAcpProduct(sample);
  const rules: FeedRules = isAcp ? { ...given, mapping: { ...mapping, priceUnit: 'minor' } } : given;
  return {
    columns: recordReport(isAcp ? 'ACP feed' : format, sample, rules),
    drafts: () => recordDrafts(records(), rules),
  };
}
