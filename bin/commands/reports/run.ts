import { join } from 'node:path';
import type { AdminContext } from '../../../functions/admin/context';
import { shopDay } from '../../../functions/admin/orders/select';
import { gstReport } from '../../../functions/admin/reports/gst';
import { exportDocuments } from '../../../functions/admin/reports/invoices';
import type { Period } from '../../../functions/admin/reports/period';
import { salesReport } from '../../../functions/admin/reports/sales';
import { moneyText, type ReportTable, tableCsv } from '../../../functions/admin/reports/table';
import { mapValues } from '../../../functions/platform/collections';
import { counted } from '../../../functions/platform/counted';
import { type AdminOptions, openAdmin } from '../context';
import { makeNewFolder, writeNewFile } from '../output';
import { columns, print } from '../terminal';

export interface ReportOptions extends AdminOptions, Partial<Period> {
  output?: string;
  gstin?: string;
}

function periodOf({ merchant, clock }: AdminContext, options: ReportOptions): Period {
  const { until = shopDay(merchant, clock.now()), since = until } = options;
  return { since, until, environment: options.environment ?? merchant.payu.environment };
}

function tableLines({ title, rows }: ReportTable): string[] {
  const [first = {}] = rows;
  const cells = rows.map((row) =>
    Object.values(row).map((cell) => (typeof cell === 'object' ? moneyText(cell) : String(cell))),
  );
  const numeric = Object.values(first).flatMap((cell, at) => (typeof cell === 'string' ? [] : at));
  return ['', title, ...columns([Object.keys(first), ...cells], numeric)];
}

async function saveTables(folder: string, { environment }: Period, tables: ReportTable[]): Promise<string[]> {
  await makeNewFolder(folder);
  const lines: string[] = [];
  for (const table of tables) {
    const file = join(folder, `${environment === 'sandbox' ? 'TEST-' : ''}${table.name}.csv`);
    await writeNewFile(file, tableCsv(table));
    lines.push(`${file}: ${table.title}`);
  }
  return lines;
}

async function runReport(
  options: ReportOptions,
  build: (context: AdminContext, period: Period) => Promise<ReportTable[]>,
): Promise<void> {
  const context = await openAdmin(options);
  const { merchantKey, timeZone } = context.merchant;
  const period = periodOf(context, options);
  const tables = await build(context, period);
  const filled = tables.filter(({ rows }) => rows.length > 0);
  const lines =
    options.output === undefined
      ? filled.flatMap(tableLines)
      : await saveTables(options.output, period, filled);
  const inMinorUnits = tables.map(({ name, rows }) => [
    name,
    rows.map((row) => mapValues(row, (cell) => (typeof cell === 'object' ? cell.minor : cell))),
  ]);
  const payments = period.environment === 'sandbox' ? 'TEST payments, no real money' : 'real payments';
  print(options, { merchantKey, timeZone, ...period, tables: Object.fromEntries(inMinorUnits) as object }, [
    `${merchantKey}, ${period.since} to ${period.until} (${timeZone}): ${payments}`,
    ...(lines.length > 0 ? lines : ['Nothing was paid or refunded.']),
  ]);
}

export const runSalesReport = (options: ReportOptions): Promise<void> => runReport(options, salesReport);

export const runGstReport = (options: ReportOptions): Promise<void> =>
  runReport(options, (context, period) => gstReport(context, period, options.gstin));

export async function runSaveInvoices(options: ReportOptions & { output: string }): Promise<void> {
  const context = await openAdmin(options);
  const period = periodOf(context, options);
  const documents = await exportDocuments(context, period);
  const { renderPdf } = await import('../../../functions/invoices/pdf/render');
  await makeNewFolder(options.output);
  const files: string[] = [];
  for (const document of documents) {
    const file = join(options.output, `${document.number.replaceAll('/', '-')}.pdf`);
    await writeNewFile(file, await renderPdf(document));
    files.push(file);
  }
  print(options, { ...period, files }, [
    `Saved ${counted(files.length, `${period.environment} document`)} of ${period.since} to ${period.until} in ${options.output}.`,
  ]);
}
