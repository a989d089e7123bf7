import type { Merchant } from '../../merchants/merchant';
import type { Progress } from './checkpoint';
import type { Ingest } from './ingest';
import type { SyncJob } from './jobs';
import type { Lock } from './lock';
import type { Spool } from './spool';

/** One invocation's share of a sync. */
export interface Run {
  ingest: Ingest;
  merchant: Merchant;
  job: SyncJob;
  lock: Lock;
  spool: Spool;
  progress: Progress;
  /** True once the rest should be left to the next invocation. */
  isTimeShort(): boolean;
  /** Stores the report for whoever is watching, if it has not been stored lately. */
  showProgress(): Promise<void>;
}

export type StepResult = 'done' | 'paused';
