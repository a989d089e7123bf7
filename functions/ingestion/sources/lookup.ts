import { InputError } from '../../platform/errors';
import type { Lookup, LookupContext } from './source';

/** For the sources that `supportsLookup` names. Apart from `openSource`, so that it brings no file parser. */
export async function openLookup(context: LookupContext): Promise<Lookup> {
  const config = context.merchant.catalog.source;
  switch (config.kind) {
    case 'api':
      return (await import('./api/api')).apiLookup(config, context);
    case 'database':
      return (await import('./database/database')).databaseLookup(config, context);
    default:
      throw new InputError("The merchant's catalog source cannot answer for single products.");
  }
}
