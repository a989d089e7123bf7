import { randomUUID } from 'node:crypto';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import type { ProductKey } from '../../catalog/store';
import type { FeedSettings } from '../../merchants/config/feed-settings';
import type { Merchant } from '../../merchants/merchant';
import { DAY, epochSeconds } from '../../platform/clock';
import { upgradeOnRead } from '../../platform/stored-format';
import { conditionHeld, getItem, type Table } from '../../platform/table';
import type { Basis } from '../sync/jobs';
import type { PriceJump } from '../sync/price-jumps';
import type { SyncReport } from '../sync/report';
import { stateKey } from '../sync/state';

/** Well within the 30 days for which the bucket keeps its file. */
export const PREVIEW_LIFE_MS = 7 * DAY;

/** What a list shows of a product. */
export interface ShownProduct {
  id: string;
  name: string;
  imageUrl: string;
  price: number;
  highestPrice: number;
  variantCount: number;
  inStock: boolean;
  /** Its counts added up. Absent if its stock is not counted. */
  units?: number;
}

/** How many there are, and the first few. */
export interface Listed<Item> {
  count: number;
  first: Item[];
}

export interface PlannedChanges {
  added: Listed<ShownProduct>;
  changed: Listed<{ before: ShownProduct; after: ShownProduct }>;
  removed: Listed<ShownProduct>;
  /** These will be off sale until their prices are confirmed. */
  priceJumps: Listed<PriceJump & { product: ShownProduct }>;
  skipped: Listed<SyncReport['skipped'][number]>;
  unchanged: number;
  sizeBefore: number;
  /** It removes so much that it needs a yes of its own. */
  isSteepShrink: boolean;
  /** Nothing in it can be sold. */
  isEmpty: boolean;
}

export interface SampledColumn {
  name: string;
  samples: string[];
  /** The field that the mapping gives it, or `options` or `ignore`. */
  chosen?: string;
  /** The field that it was read as. */
  readAs?: string;
  /** It was not read, though its name suggests that it matters. */
  mayMatter?: boolean;
}

/** What is in a file, even one that is refused. */
export interface FileSample {
  /** Such as "Shopify CSV". */
  knownExport?: string;
  sheets: string[];
  columns: SampledColumn[];
}

/** A merchant has one, of its latest upload. It changes nothing until it is published. */
export interface Preview {
  /** Also the id of the sync that publishes it. */
  id: string;
  fileName: string;
  startedAt: number;
  publishedAt?: number;
  /** The last preview to be published before this one, whose sync may not have begun. */
  follows?: string;
  /** The key in the catalog bucket from which the file is copied. */
  copyOf: string;
  /** The merchant's own, with any choices made for this file. */
  settings: FeedSettings;
  /** Of the merchant's config at the start, before those choices. */
  configHash: string;
  step: 'queued' | 'reading' | 'ready' | 'refused' | 'published';
  productsRead?: number;
  basis?: Basis;
  sample?: FileSample;
  changes?: PlannedChanges;
  error?: string;
}

export type Steps = [Preview['step']] | [Preview['step'], Preview['step']];

/** JSON text, since a DynamoDB map loses the order of its keys, which `mapping.options` needs. */
const upgradeItem = upgradeOnRead<{ preview: string }>('catalog preview');

const previewKey = (merchantKey: string): ProductKey => ({ ...stateKey(merchantKey), sk: 'preview' });

/** Where a browser may write, again and again while its form lasts. */
export const incomingKey = (merchantKey: string, uploadId: string): string =>
  `incoming/${merchantKey}/${uploadId}`;

/** The copy that is previewed and published, which no browser can write. */
export const previewedFileKey = (merchantKey: string, { id }: Pick<Preview, 'id'>): string =>
  `uploads/${merchantKey}/${id}`;

export async function readPreview(products: Table, merchantKey: string): Promise<Preview | undefined> {
  const item = await getItem(products, previewKey(merchantKey), upgradeItem);
  return item && (JSON.parse(item.preview) as Preview);
}

/** With `replacing`, false if the stored preview is another, or at none of those steps. */
export function writePreview(
  products: Table,
  merchantKey: string,
  preview: Preview,
  replacing?: { id: string; steps: Steps },
): Promise<boolean> {
  const { id, step, startedAt } = preview;
  const ttl = epochSeconds(startedAt + PREVIEW_LIFE_MS);
  const writeId = randomUUID();
  const Item = { ...previewKey(merchantKey), formatVersion: 1, id, step, writeId, ttl };
  const put = new PutCommand({
    TableName: products.name,
    Item: { ...Item, preview: JSON.stringify(preview) },
    ...(replacing && {
      // The SDK repeats a write whose reply was lost.
      ConditionExpression: 'writeId = :writeId OR (id = :id AND #step IN (:first, :second))',
      ExpressionAttributeNames: { '#step': 'step' },
      ExpressionAttributeValues: {
        ':writeId': writeId,
        ':id': replacing.id,
        ':first': replacing.steps[0],
        ':second': replacing.steps.at(-1),
      },
    }),
  });
  return conditionHeld(products.client.send(put));
}

export function feedSettingsOf({ catalog: { source } }: Merchant): FeedSettings {
  if (source.kind !== 'feed') return {};
  const { encoding, sheet, storeView, decimalSeparator, dateOrder, imageBaseUrl, mapping } = source;
  return { encoding, sheet, storeView, decimalSeparator, dateOrder, imageBaseUrl, mapping };
}

/** Replaces every setting, also with none. */
export function withFeedSettings(merchant: Merchant, settings: FeedSettings): Merchant {
  const { catalog } = merchant;
  const kept = Object.entries(catalog.source).filter(([key]) => !(key in feedSettingsOf(merchant)));
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const source = Object.fromEntries([...kept, ...given]) as typeof catalog.source;
  return { ...merchant, catalog: { ...catalog, source } };
}
