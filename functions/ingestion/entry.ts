import type { CatalogProduct } from '../catalog/product';

/**
 * What every source and format yields. `row` counts from 1: the line of a text file, the row of a sheet, or
 * the position of an item in a list. Products may repeat an id; the first one wins.
 */
export type CatalogEntry =
  | {
      kind: 'product';
      row: number;
      product: CatalogProduct;
      /** The source says nothing of its stock, so a delta keeps what is stored. */
      stockUnstated?: true;
    }
  | { kind: 'skipped'; row: number; reason: string; id?: string }
  | { kind: 'deleted'; row: number; id: string };

/** What a reader must know about the merchant to turn text into prices and times. */
export interface ReadContext {
  currency: string;
  timeZone: string;
  now: number;
  /** Without it, prices are taken as the source states them. */
  tax?: { pricesIncludeTax: boolean; defaultRatePercent: number };
  /** The file may be an upload that stopped, so only a line break shows that its last value is whole. */
  mayBeCut?: boolean;
}

/** How a file's columns, or its records' keys, were understood. */
export interface ColumnReport {
  /** A known export, such as "Shopify CSV", or else "table", "JSON" or "XML". */
  format: string;
  read: { field: string; column: string }[];
  unread: {
    column: string;
    /** What its name suggests. Present only if the first rows have values in it, of which `samples` holds a few. */
    mayDecide?: 'price' | 'stock' | 'tax' | 'weight' | 'visibility' | 'choices';
    samples?: string[];
  }[];
}
