import type { Source, SourceContext } from './source';

/** Each kind is loaded when first needed, so a feed does not pay for a database driver. */
export async function openSource(context: SourceContext): Promise<Source> {
  const config = context.merchant.catalog.source;
  switch (config.kind) {
    case 'feed':
      return (await import('./feed/feed')).feedSource(config, context);
    case 'api':
      return (await import('./api/api')).apiSource(config, context);
    case 'scrape':
      return (await import('./scrape/scrape')).scrapeSource(config, context);
    case 'database':
      return (await import('./database/database')).databaseSource(config, context);
  }
}
