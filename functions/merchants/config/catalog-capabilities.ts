// Separate from catalog.ts, so that a cold start can use these without building its schemas.
import type { CatalogConfig, SourceConfig } from './catalog';
import type { ChangesConfig } from './change-events';
import type { DatabaseConfig } from './database-source';

export function isPushed(source: SourceConfig): boolean {
  return source.kind === 'feed' && source.channel === 'push';
}

export function isScheduled({ source, schedule }: CatalogConfig): boolean {
  return schedule !== 'manual' && !isPushed(source);
}

/** Whether products can also change one at a time, outside a sync. */
export function supportsSingleChanges({ source }: CatalogConfig): boolean {
  return source.kind === 'api' || source.kind === 'database';
}

/** Whether the source can be asked about given products, after an event or before a payment. */
export function supportsLookup({ source }: CatalogConfig): boolean {
  if (source.kind === 'database') return true;
  return source.kind === 'api' && (source.platform !== 'custom' || source.productUrl !== undefined);
}

export function sourceWithChanges({
  source,
}: CatalogConfig): (DatabaseConfig & { changes: ChangesConfig }) | undefined {
  if (source.kind !== 'database' || source.engine === 'dynamodb') return undefined;
  return source.changes && { ...source, changes: source.changes };
}
