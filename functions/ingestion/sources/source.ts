import type { Bucket } from '../../platform/bucket';
import type { Clock } from '../../platform/clock';
import type { GuardedFetch } from '../../platform/guarded-fetch';
import type { AwsClientOptions } from '../../platform/runtime';
import type { Table } from '../../platform/table';
import type { StoreContext } from '../../stores/context';
import type { CatalogEntry, ColumnReport } from '../entry';

export type SourceEvent =
  | CatalogEntry
  /**
   * The run may stop here and go on in another invocation, with this cursor. Yield one after each page. A cursor
   * must stay small: `beforePause` can store the rest.
   */
  | { kind: 'checkpoint'; cursor: string; beforePause?: () => Promise<void> }
  /**
   * After a snapshot's last entry: a product that is still listed but could not be read, and whether it stays on
   * sale as it is. Many of these hold the run.
   */
  | { kind: 'unread'; id: string; keep: boolean }
  /** How a file's columns were understood. The last one yielded is reported. */
  | { kind: 'columns'; columns: ColumnReport }
  /** Handed to the next run if this one succeeds. The last one yielded counts. */
  | { kind: 'watermark'; watermark: string }
  /** In place of any entry: nothing has changed since the watermark. */
  | { kind: 'unchanged' };

export interface ReadRequest {
  /** From the last successful run. Absent on the first, after a change of config, and when a full read is due. */
  watermark?: string;
  /** From the checkpoint at which this same run stopped. */
  cursor?: string;
}

/** A source only reads. Comparing, writing, removing, continuing and reporting are the sync's work. */
export interface Source {
  /**
   * - `snapshot`: every read lists every product, or says `unchanged`.
   * - `delta`: every read lists only changes.
   * - `poll`: a snapshot without a watermark, and the changes since it with one.
   *
   * In a list of changes the last entry for an id wins, and a skipped entry with an id takes that product off sale.
   */
  reads: 'snapshot' | 'delta' | 'poll';
  /**
   * Ending normally means that the read was complete. Throw otherwise, an `InputError` if the merchant can fix
   * it, and the catalog stays as it was. A run may stop early, so release connections in a `finally`.
   */
  read(request: ReadRequest): AsyncIterable<SourceEvent>;
}

/** What the ingest function lends to every source. */
export interface SourceTools {
  clock: Clock;
  fetch: GuardedFetch;
  /** For `addressToDial`, where the protocol is not HTTP. */
  allowedPrivateHosts: string[];
  aws: AwsClientOptions;
  bucket: Bucket;
  /** Also holds the rows that change events have built up. */
  products: Table;
}

export interface SourceContext extends SourceTools, StoreContext {
  /** The pushed file's key in the catalog bucket. */
  upload?: string;
}

export type LookupContext = Omit<SourceContext, 'bucket' | 'upload'>;

/** A source's answers about single products. Someone is waiting, so it gives up sooner than a sync would. */
export interface Lookup {
  /** An id with no product among the entries goes off sale, so throw if the source cannot tell. */
  entriesFor(productIds: string[]): Promise<CatalogEntry[]>;
  /** The ids of the products that these variants or stock items belong to. */
  ownersOf?(partIds: string[]): Promise<string[]>;
}
