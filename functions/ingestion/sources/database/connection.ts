import type { ServerConfig } from '../../../merchants/config/database-source';
import { addressToDial } from '../../../platform/address-guard';
import { SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { PlainRecord } from '../../../platform/json';
import type { LookupContext } from '../source';

export const CONNECT_TIMEOUT_MS = 15 * SECOND;
export const QUERY_TIMEOUT_MS = 60 * SECOND;

/** On top of the config's `where`. Values are text, whatever the column's type. */
export type Filter = { column: string; among: string[] } | { column: string; from: string };

export interface Page {
  rows: PlainRecord[];
  /** Where the next page starts. Absent on the last. */
  next?: string;
}

/** One table, open for reading. Each call is one query. */
export interface Connection {
  /** Where there is no schema, those of the first few records. */
  columnNames: string[];
  page(filter?: Filter, after?: string): Promise<Page>;
  /** The column's greatest value, to use as a filter's `from`. */
  latest?(column: string): Promise<string | undefined>;
  /** Set where this is the only column that a filter can use. */
  onlyFilterColumn?: string;
}

export interface EngineContext extends LookupContext {
  /** Runs when the read ends for any reason, even while still connecting. */
  onClose(close: () => unknown): void;
}

/** The checked address, which may be dialled without TLS only if the operator allows its host. */
export async function addressOf(
  { host, tls }: Pick<ServerConfig, 'host' | 'tls'>,
  { allowedPrivateHosts, signal }: LookupContext,
): Promise<string> {
  if (!tls && !allowedPrivateHosts.includes(host)) {
    throw new InputError(
      `"tls" can be false only if the stage's allowedPrivateHosts opens ${host} to this merchant.`,
    );
  }
  const address = await addressToDial(host, allowedPrivateHosts);
  signal.throwIfAborted();
  return address;
}
