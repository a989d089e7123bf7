import { MB } from '../../platform/limits';

export const MAX_FEED_BYTES = 512 * MB;
export const MAX_UNPACKED_BYTES = 1024 * MB;
/** A workbook is read in memory, so it gets less room than the streamed formats. */
export const MAX_WORKBOOK_BYTES = 64 * MB;
export const MAX_WORKBOOK_UNPACKED_BYTES = 64 * MB;
export const MAX_WORKBOOK_CELLS = 10_000_000;
/** With long descriptions and a few variants each, about as many as fit in one search file. */
export const MAX_PRODUCTS = 250_000;
export const MAX_ROWS = 1_000_000;
export const MAX_COLUMNS = 2000;
/** One row, JSON record or XML item, before it is mapped. */
export const MAX_RECORD_BYTES = 4 * MB;
export const MAX_VARIANTS = 10_000;
export const MAX_NESTING = 64;
