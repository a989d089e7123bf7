import { once } from 'node:events';
import * as z from 'zod';
import { productAt, type Product } from '../../../functions/catalog/product';
import type { CatalogEntry, ColumnReport, ReadContext } from '../../../functions/ingestion/entry';
import { openFeedFile } from '../../../functions/ingestion/formats/file';
import { readFeedFile } from '../../../functions/ingestion/formats/read-feed';
import { readSaleTime } from '../../../functions/ingestion/mapping/dates';
import { isProblem, quoted } from '../../../functions/ingestion/mapping/draft';
import { createRowStore } from '../../../functions/ingestion/mapping/row-store';
import { feedSettingsSchema, type FeedSettings } from '../../../functions/merchants/config/feed-settings';
import { pageSettingsSchema } from '../../../functions/merchants/config/scrape-source';
import { isTimeZone } from '../../../functions/merchants/merchant';
import { SECOND, systemClock } from '../../../functions/platform/clock';
import { InputError } from '../../../functions/platform/errors';
import { minorDigits } from '../../../functions/platform/money';
import { readJsonFile } from '../../json-file';
import { previewTable } from './preview-table';
import type { SkippedRow } from './report-text';

export interface PreviewOptions extends Omit<FeedSettings, 'mapping'> {
  currency: string;
  timeZone: string;
  at?: string;
  tax?: 'included' | 'added';
  taxRate?: string;
  json?: boolean;
  limit: string;
  mapping?: string;
  pageSettings?: string;
}

const PROGRESS_EVERY = 2 * SECOND;
const BATCH_SIZE = 50;
/** HTML under another name is more likely a feed's error page, and is refused as one. */
const PAGE_NAME = /\.(?:x?html?|jsonld)(?:\.gz)?$/i;
const JSON_LD_START = /^\s*(?:\[\s*)?\{\s*"@(?:context|type|graph)"/;

function checked<Settings>(schema: z.ZodType<Settings>, given: unknown): Settings {
  const settings = schema.safeParse(given);
  if (!settings.success) throw new InputError(`A setting is not valid.\n${z.prettifyError(settings.error)}`);
  return settings.data;
}

async function readSettings(options: PreviewOptions): Promise<FeedSettings> {
  const { currency, timeZone, at, tax, taxRate, json, limit, mapping, pageSettings, ...flags } = options;
  return checked(feedSettingsSchema, { ...flags, mapping: mapping && (await readJsonFile(mapping)) });
}

async function isSavedPage(file: string): Promise<boolean> {
  if (!/\.json$/i.test(file)) return PAGE_NAME.test(file);
  return JSON_LD_START.test(new TextDecoder().decode((await openFeedFile(file)).head));
}

async function openEntries(
  file: string,
  options: PreviewOptions,
  context: ReadContext,
  onColumns: (report: ColumnReport) => void,
): Promise<AsyncIterable<CatalogEntry> | CatalogEntry[]> {
  const settings = await readSettings(options);
  if (!(await isSavedPage(file))) return readFeedFile(file, settings, context, onColumns);
  const given = options.pageSettings ? await readJsonFile(options.pageSettings) : {};
  const { readSavedPage } = await import('../../../functions/ingestion/sources/scrape/saved-page');
  return readSavedPage(file, { ...settings, ...checked(pageSettingsSchema, given), ...context });
}

function shopTax({ tax, taxRate }: PreviewOptions): ReadContext['tax'] {
  if (tax === undefined && taxRate === undefined) return undefined;
  if (!/^\d\d?(?:\.\d+)?$/.test(taxRate ?? '0'))
    throw new InputError('--tax-rate takes a percentage, such as 18.');
  return { pricesIncludeTax: tax !== 'added', defaultRatePercent: Number(taxRate ?? 0) };
}

function readContext(options: PreviewOptions): ReadContext {
  const { currency, timeZone, at } = options;
  minorDigits(currency);
  if (!isTimeZone(timeZone)) {
    throw new InputError(`--time-zone ${quoted(timeZone)} is not an IANA name, such as Asia/Kolkata.`);
  }
  const context = { currency, timeZone, now: systemClock.now(), tax: shopTax(options) };
  const now = at === undefined ? context.now : readSaleTime(at, 'start', { ...context, now: -Infinity });
  if (isProblem(now))
    throw new InputError(`--at takes a date or time such as 2027-03-10 or 2027-03-10T15:00.`);
  return { ...context, now };
}

async function readAll(
  file: string,
  options: PreviewOptions,
  keep: (product: Product) => void,
): Promise<{ productCount: number; skipped: SkippedRow[]; columns?: ColumnReport }> {
  const context = readContext(options);
  const firstRows = new Map<string, number>();
  const skipped: SkippedRow[] = [];
  let columns: ColumnReport | undefined;
  const startedAt = systemClock.now();
  const progress = setInterval(() => {
    const elapsed = Math.round((systemClock.now() - startedAt) / SECOND);
    // Exports whose rows must be joined give no product until their last row.
    console.error(
      `Reading for ${elapsed} s${firstRows.size > 0 ? `: ${firstRows.size} products so far` : ''}…`,
    );
  }, PROGRESS_EVERY);
  try {
    for await (const entry of await openEntries(file, options, context, (report) => (columns = report))) {
      const { row } = entry;
      if (entry.kind === 'skipped') skipped.push({ row, reason: entry.reason, id: entry.id });
      else if (entry.kind === 'deleted')
        skipped.push({ row, reason: 'It is marked as deleted.', id: entry.id });
      else if (firstRows.has(entry.product.id)) {
        const { id } = entry.product;
        skipped.push({ row, reason: `Its id is a duplicate of row ${firstRows.get(id)}'s.`, id });
      } else {
        firstRows.set(entry.product.id, row);
        keep(productAt(entry.product, context.now));
      }
    }
  } finally {
    clearInterval(progress);
  }
  return { productCount: firstRows.size, skipped: skipped.sort((a, b) => a.row - b.row), columns };
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints nothing until the whole file is read, so a failure never leaves half a document. */
async function printJson(file: string, options: PreviewOptions): Promise<void> {
  const store = createRowStore<Product>();
  try {
    let count = 0;
    const { skipped, columns } = await readAll(file, options, (product) =>
      store.add(String(Math.floor(count++ / BATCH_SIZE)), product),
    );
    await print('{"products":[');
    for (const batch of store.keys())
      await print((batch === '0' ? '' : ',') + JSON.stringify(store.get(batch)).slice(1, -1));
    await print(`],${JSON.stringify({ skipped, columns }).slice(1)}\n`);
  } finally {
    store.close();
  }
}

export async function previewFile(file: string, options: PreviewOptions): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  if (options.json) return printJson(file, options);
  if (!/^\d+$/.test(options.limit)) throw new InputError('--limit takes a whole number.');
  const limit = Number(options.limit);
  const shown: Product[] = [];
  const result = await readAll(file, options, (product) => {
    if (shown.length < limit) shown.push(product);
  });
  await print(previewTable({ ...result, shown, limit, knowsShopTax: Boolean(shopTax(options)) }));
}
