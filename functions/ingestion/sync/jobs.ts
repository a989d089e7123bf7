export interface SyncOptions {
  /** Reads everything, even if the source says that nothing has changed. */
  full?: boolean;
  /** Goes ahead however much the catalog shrinks. */
  acceptShrink?: boolean;
}

/** The catalog and the settings with which a file was compared. */
export interface Basis {
  version?: number;
  upload?: string;
  configHash: string;
}

export interface SyncJob extends SyncOptions {
  kind: 'sync';
  merchantKey: string;
  /** A job that repeats a finished run's id does nothing. */
  runId: string;
  trigger: 'schedule' | 'operator' | 'push' | 'changes';
  /** The pushed file's key in the catalog bucket. */
  upload?: string;
  /** For a file that was previewed. The run fails if the catalog or its settings are no longer these. */
  basis?: Basis;
  /** Limits `acceptShrink` to the shrink that an earlier run's `error` describes. */
  heldFor?: string;
  /** The job is dropped if a full read has begun since this time. */
  askedAt?: number;
  /** How many times it has found another run under way. */
  waits?: number;
}

/** Rebuilds the search file if products have changed since it was built. */
export interface SearchJob {
  kind: 'search';
  merchantKey: string;
}

/** Asks the source afresh about the products that an event named. */
export interface RefreshJob {
  kind: 'refresh';
  merchantKey: string;
  receivedAt: number;
  productIds: string[];
  /** Variants or stock items, whose products the source must name. */
  partIds?: string[];
  /** How many times the source has failed to answer. */
  attempt?: number;
}

/** Reads an uploaded file and says what publishing it would change. */
export interface PreviewJob {
  kind: 'preview';
  merchantKey: string;
  previewId: string;
}

export type CatalogJob = SyncJob | SearchJob | RefreshJob | PreviewJob;
