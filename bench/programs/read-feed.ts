import { readFeedFile } from '../../functions/ingestion/formats/read-feed';
import { feedSettingsSchema } from '../../functions/merchants/config/feed-settings';

/** Counts the products that chatshop's feed reader finds in a file. */
export async function handler({ path }: { path: string }): Promise<number> {
  const context = { currency: 'inr', timeZone: 'Asia/Kolkata', now: Date.now() };
  let products = 0;
  for await (const { kind } of readFeedFile(path, feedSettingsSchema.parse({}), context)) {
    if (kind === 'product') products++;
  }
  return products;
}
