import { taxAndWeightOf, type Product } from '../../../functions/catalog/product';
import type { ColumnReport } from '../../../functions/ingestion/entry';
import { counted } from '../../../functions/platform/counted';
import { formatMoney } from '../../../functions/platform/money';
import { columns, printable } from '../terminal';
import { skippedTable, type SkippedRow } from './report-text';

interface Preview {
  shown: Product[];
  productCount: number;
  skipped: SkippedRow[];
  limit: number;
  columns?: ColumnReport;
  knowsShopTax: boolean;
}

/** Blank where the shop's default applies. */
function taxRates(product: Product): string {
  const offers = product.variants.length > 0 ? product.variants : [product];
  const rates = [...new Set(offers.map((offer) => taxAndWeightOf(product, offer).taxRatePercent))];
  if (rates.every((rate) => rate === undefined)) return '';
  return printable(rates.map((rate) => (rate === undefined ? 'default' : `${rate}%`)).join(', '), 20);
}

function columnLines({ format, read, unread }: ColumnReport, knowsShopTax: boolean): string[] {
  const fields = [...new Set(read.map(({ field }) => field))].map((field) => [
    field,
    printable(read.flatMap((each) => (each.field === field ? each.column : [])).join(', '), 80),
  ]);
  const inDoubt = unread.flatMap(({ column, mayDecide, samples = [] }) =>
    mayDecide ? [[printable(column, 40), mayDecide, printable(samples.join(' | '), 50)]] : [],
  );
  const others = unread.flatMap(({ column, mayDecide }) => (mayDecide ? [] : column));
  const statesTax = read.some(
    ({ field, column }) => field === 'taxIncluded' || (field === 'price' && /tax|gst|vat/i.test(column)),
  );
  return [
    columns([['FIELD', `COLUMN (${format})`], ...fields]),
    inDoubt.length > 0 ? columns([['NOT READ', 'MAY DECIDE', 'HOLDS'], ...inDoubt]) : [],
    others.length > 0 ? [printable(`Not read: ${others.join(', ')}.`, 600)] : [],
    statesTax && !knowsShopTax
      ? [
          'The file says whether its prices include tax, and a shop that differs converts them. See how with --tax.',
        ]
      : [],
  ].flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
}

function productRow(product: Product): string[] {
  const { price, variants, stockQuantity } = product;
  const from = variants.some((variant) => variant.price !== price) ? 'from ' : '';
  return [
    printable(product.id, 24),
    printable(product.name, 40),
    from + formatMoney(price, product.currency),
    product.inStock ? String(stockQuantity ?? 'yes') : 'no',
    taxRates(product),
    variants.length > 0 ? String(variants.length) : '',
    printable([product.category, product.subcategory].filter(Boolean).join(' > '), 30),
  ];
}

export function previewTable({ shown, productCount, skipped, limit, ...preview }: Preview): string {
  const section = (table: string[], total: number): string[] => {
    const more = total > limit ? [`… and ${total - limit} more (raise --limit, or use --json)`] : [];
    return total > 0 ? [...table, ...more, ''] : [];
  };
  const header = ['ID', 'NAME', 'PRICE', 'IN STOCK', 'TAX', 'VARIANTS', 'CATEGORY'];
  return [
    ...(preview.columns ? columnLines(preview.columns, preview.knowsShopTax) : []),
    ...section(columns([header, ...shown.map(productRow)], 2), productCount),
    ...section(skippedTable(skipped.slice(0, limit)), skipped.length),
    `${counted(productCount, 'product')} would be sold; ${counted(skipped.length, 'row')} skipped.\n`,
  ].join('\n');
}
