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
}
