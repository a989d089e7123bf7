import { Command, Option } from 'commander';
import type { PreviewOptions } from './preview-file';

export function previewCommand(): Command {
  return new Command('preview')
    .description('Show what a catalog file would sell, and what is skipped and why. Needs no stack.')
    .argument(
      '<file>',
      'CSV, TSV, Excel (.xlsx), XML, JSON or JSON Lines, gzipped or not; or a product page (.html, .jsonld)',
    )
    .option('--currency <code>', "the shop's ISO 4217 currency", 'INR')
    .option('--time-zone <name>', "the shop's time zone, for sale dates", 'Asia/Kolkata')
    .option('--at <time>', 'show the prices at this date or time (default: now)')
    .addOption(
      new Option('--tax <how>', "whether the shop's prices have tax included, or added at checkout").choices([
        'included',
        'added',
      ]),
    )
    .option('--tax-rate <percent>', "the shop's default tax rate")
    .option('--json', 'print every product, skipped row and column as JSON')
    .option('--limit <count>', 'how many products and skipped rows the table shows', '50')
    .option('--mapping <file>', 'a JSON file that says which column or path holds each field')
    .option(
      '--page-settings <file>',
      'for a product page: a JSON file with a crawl\'s "selectors", "ignore" or "idFrom"',
    )
    .option('--encoding <name>', 'the code page of a file that is not UTF-8, such as windows-1252')
    .addOption(new Option('--decimal-separator <mark>', 'settles prices such as 1.299').choices(['.', ',']))
    .addOption(new Option('--date-order <order>', 'settles dates such as 01/02/2027').choices(['dmy', 'mdy']))
    .option('--sheet <name>', 'the sheet of a workbook to read, or "*" for all')
    .option('--store-view <code>', 'the Magento store view whose values to use')
    .option('--image-base-url <url>', 'goes before image paths that are not full URLs')
    .action(async (file: string, options: PreviewOptions) => {
      const { previewFile } = await import('./preview-file');
      await previewFile(file, options);
    });
}
