import { once } from 'node:events';
import * as z from 'zod';
import { productAt, type Product } from '../../../functions/catalog/product';
import type { CatalogEntry, ReadContext } from '../../../functions/ingestion/entry';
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
  const { currency, timeZone, at, json, limit, mapping, pageSettings, ...flags } = options;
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
): Promise<AsyncIterable<CatalogEntry> | CatalogEntry[]> {
  const settings = await readSettings(options);
  if (!(await isSavedPage(file))) return readFeedFile(file, settings, context);
  const given = options.pageSettings ? await readJsonFile(options.pageSettings) : {};
  const { readSavedPage } = await import('../../../functions/ingestion/sources/scrape/saved-page');
  return readSavedPage(file, { ...settings, ...checked(pageSettingsSchema, given), ...context });
}

function readContext({ currency, timeZone, at }: PreviewOptions): ReadContext {
  minorDigits(currency);
  if (!isTimeZone(timeZone)) {
    throw new InputError(`--time-zone ${quoted(timeZone)} is not an IANA name, such as Asia/Kolkata.`);
  }
  const context = { currency, timeZone, now: systemClock.now() };
  const now = at === undefined ? context.now : readSaleTime(at, 'start', { ...context, now: -Infinity });
  if (isProblem(now))
    throw new InputError(`--at takes a date or time such as 2027-03-10 or 2027-03-10T15:00.`);
  return { ...context, now };
}

async function readAll(
  file: string,
  options: PreviewOptions,
  keep: (product: Product) => void,
): Promise<{ productCount: number; skipped: SkippedRow[] }> {
  const context = readContext(options);
  const firstRows = new Map<string, number>();
  const skipped: SkippedRow[] = [];
  const startedAt = systemClock.now();
  const progress = setInterval(() => {
    const elapsed = Math.round((systemClock.now() - startedAt) / SECOND);
    // Exports whose rows must be joined give no product until their last row.
    console.error(
      `Reading for ${elapsed} s${firstRows.size > 0 ? `: ${firstRows.size} products so far` : ''}…`,
    );
  }, PROGRESS_EVERY);
  try {
    for await (const entry of await openEntries(file, options, context)) {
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
  return { productCount: firstRows.size, skipped: skipped.sort((a, b) => a.row - b.row) };
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints nothing until the whole file is read, so a failure never leaves half a document. */
async function printJson(file: string, options: PreviewOptions): Promise<void> {
  const store = createRowStore<Product>();
  try {
    let count = 0;
    const { skipped } = await readAll(file, options, (product) =>
      store.add(String(Math.floor(count++ / BATCH_SIZE)), product),
    );
    await print('{"products":[');
    for (const batch of store.keys())
      await print((batch === '0' ? '' : ',') + JSON.stringify(store.get(batch)).slice(1, -1));
    await print(`],"skipped":${JSON.stringify(skipped)}}\n`);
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
  const { productCount, skipped } = await readAll(file, options, (product) => {
    if (shown.length < limit) shown.push(product);
  });
  await print(previewTable({ shown, productCount, skipped, limit }));
}
