import { InputError } from '../../platform/errors';
import type { CatalogSecrets } from '../secrets';
import { apiSecretFields } from './api-source';
import type { SourceConfig } from './catalog';
import { databaseSecretFields } from './database-source';
import { feedSecretFields } from './feed-source';

/** The fields that a merchant's catalog secret must hold for this source. */
export function secretFieldsOf(source: SourceConfig): string[] {
  switch (source.kind) {
    case 'feed':
      return feedSecretFields(source);
    case 'api':
      return apiSecretFields(source);
    case 'scrape':
      return [];
    case 'database':
      return databaseSecretFields(source);
  }
}

export function requireSecret(secrets: CatalogSecrets, field: string): string {
  const value = secrets[field];
  if (!value) throw new InputError(`The merchant's catalog secret has no "${field}".`);
  return value;
}
