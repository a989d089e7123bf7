import { InputError } from '../../../platform/errors';
import type { PlainRecord } from '../../../platform/json';

/** Where a read stands in a list that is paged by number or by offset. */
export interface PagePosition {
  offset: number;
  /** The list's length at the last page. */
  total?: number;
}

export interface CountedPage {
  records: PlainRecord[];
  total: number;
}

export const START: PagePosition = { offset: 0 };

/** Counts from 1. */
export const pageNumber = ({ offset }: PagePosition, pageSize: number): number =>
  Math.floor(offset / pageSize) + 1;

/** An empty page short of the total must not pass for the end, or the products behind it would be removed. */
export function checkNotCutShort({ records, total }: CountedPage, offset: number): void {
  if (records.length === 0 && offset < total)
    throw new InputError(`The store's list ended with ${total - offset} of its records still to come.`);
}

/**
 * Ends by the total, since some servers repeat their last page for ever. A deletion moves later products onto
 * pages already read, where they would be missed and so removed; when the total falls, the read steps back.
 */
export function nextPosition(
  position: PagePosition,
  pageSize: number,
  total: number,
): PagePosition | undefined {
  const lost = (position.total ?? total) - total;
  if (lost > 0)
    return { offset: Math.max(0, position.offset - Math.ceil(lost / pageSize) * pageSize), total };
  const offset = position.offset + pageSize;
  return offset < total ? { offset, total } : undefined;
}

/** Every record of a short list, such as a product's variations. */
export async function allPages(
  pageSize: number,
  read: (page: number) => Promise<CountedPage>,
): Promise<PlainRecord[]> {
  const all = new Map<string, PlainRecord>();
  for (let position: PagePosition | undefined = START; position;) {
    const { records, total } = await read(pageNumber(position, pageSize));
    for (const record of records) all.set(JSON.stringify(record), record);
    position = nextPosition(position, pageSize, total);
  }
  return [...all.values()];
}
