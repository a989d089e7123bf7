/** What the JSON and XML parsers share, so that one reader finds and streams the records of both. */
export interface TreeParser {
  write(text: string): void;
  /** Throws if the document is not complete. */
  end(): void;
  /** Takes the records finished so far. */
  take(): TreeRecord[];
  /** The record being read, as far as it goes. */
  partial(): unknown;
}

export interface TreeRecord {
  /** The key or element name that it stands under. */
  key: string;
  value: unknown;
}

/** `isRecordAt` gets the keys from the top of the document down. A list adds no step, and nor does XML's root. */
export type CreateTreeParser = (isRecordAt: (path: string[]) => boolean) => TreeParser;
