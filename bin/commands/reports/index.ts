import { Command, Option } from 'commander';
import { merchantSubcommand } from '../flags';
import type { ReportOptions } from './run';

const CSV_FOLDER = 'write each table as a CSV file, in this new folder';

function report(name: string, description: string): Command {
  return merchantSubcommand(name, description)
    .option(
      '--since <date>',
      "the first day (YYYY-MM-DD, in the merchant's time zone; default: the last day)",
    )
    .option('--until <date>', 'the last day (default: today)')
    .addOption(
      new Option(
        '--environment <name>',
        "real or test payments (default: the merchant's present one)",
      ).choices(['production', 'sandbox']),
    );
}

const sales = report('sales', 'Sales and refunds by day, adding up to what PayU captured and returned.')
  .option('--output <folder>', CSV_FOLDER)
  .action(async (options: ReportOptions) => (await import('./run')).runSalesReport(options));

const gst = report('gst', "GST by state, rate and HSN, in GSTR-1's tables.")
  .option('--gstin <number>', 'which registration, if it changed during the period')
  .option('--output <folder>', CSV_FOLDER)
  .action(async (options: ReportOptions) => (await import('./run')).runGstReport(options));

const invoices = report('invoices', "Save the period's invoices and credit notes as PDFs.")
  .requiredOption('--output <folder>', 'a new folder')
  .action(async (options: ReportOptions & { output: string }) =>
    (await import('./run')).runSaveInvoices(options),
  );

export const reportsCommand = new Command('reports').description(
  "Report a merchant's sales and GST, by the day of payment or refund.",
);
for (const command of [sales, gst, invoices]) reportsCommand.addCommand(command);
