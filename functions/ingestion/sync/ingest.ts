import type { SecretStore } from '../../merchants/secrets';
import type { Log } from '../../platform/log';
import type { Queue } from '../../platform/queue';
import type { Table } from '../../platform/table';
import type { Source, SourceContext, SourceTools } from '../sources/source';
import type { CatalogJob } from './jobs';

/** What one invocation of the ingest function works with. */
export interface Ingest extends SourceTools {
  merchants: Table;
  queue: Queue<CatalogJob>;
  secretStore: SecretStore;
  openSource(context: SourceContext): Promise<Source>;
  log: Log;
  deadline: number;
}
