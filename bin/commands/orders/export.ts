import { promisify } from 'node:util';
import { exportOrders, markExported, type OnProgress } from '../../../functions/admin/orders/export';
import { ordersToCsv } from '../../../functions/admin/orders/export-csv';
import type { OrderFilter } from '../../../functions/admin/orders/select';
import { counted } from '../../../functions/platform/counted';
import { type AdminOptions, openAdmin } from '../context';
import { writeNewFile } from '../output';
import { progressPrinter } from '../terminal';

export interface ExportOptions extends AdminOptions, OrderFilter {
  format: 'csv' | 'json';
  output?: string;
  markCollected?: boolean;
}

async function write(text: string, output: string | undefined): Promise<void> {
  if (output === undefined) return promisify<string>(process.stdout.write.bind(process.stdout))(text);
  await writeNewFile(output, text);
}

export async function runExport(options: ExportOptions): Promise<void> {
  const context = await openAdmin(options);
  const showProgress = progressPrinter();
  const progressOf =
    (step: string): OnProgress =>
    (done, total) =>
      showProgress(
        total === undefined
          ? `Found ${counted(done, 'order')} so far…`
          : `${step} ${done.toLocaleString('en')} of ${counted(total, 'order')}…`,
      );
  const result = await exportOrders(context, options, { onProgress: progressOf('Read') });
  const { exported } = result;
  const isJson = options.json || options.format === 'json';
  await write(isJson ? `${JSON.stringify(exported, null, 2)}\n` : ordersToCsv(exported), options.output);
  // Standard output may only be viewed or piped to `head`, so it does not count as collected.
  const isCollected = options.output !== undefined || options.markCollected;
  if (isCollected) await markExported(context, result, progressOf('Marked'));
  console.error(`Exported ${counted(exported.length, 'order')}.`);
  if (!isCollected && exported.length > 0)
    console.error('Nothing was marked as collected. For that, give --output or --mark-collected.');
  for (const { invoiceNumber } of exported.filter(({ buyer, status }) => !buyer && status === 'paid')) {
    console.error(`Order ${invoiceNumber} has no address, since its buyer's details have been deleted.`);
  }
}
