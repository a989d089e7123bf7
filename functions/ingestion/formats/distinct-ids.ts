import { crc32 } from 'node:zlib';
import type { ProductDraft } from '../mapping/draft';
import { detached } from '../mapping/values';

/**
 * With no id column, different products may share a name, and serial numbers may start again. The later ones get
 * "-2", "-3" and so on. A row that repeats the first keeps its id, and so is skipped as a duplicate.
 */
export function createIdNumbering(): (draft: ProductDraft) => void {
  const firsts = new Map<string, number>();
  const counts = new Map<string, number>();
  return (draft) => {
    const { id, name, price, categoryPath, description, metadata } = draft;
    if (!draft.mayShareId || !id || draft.skip || !name || (!price && !draft.variants)) return;
    const content = crc32(JSON.stringify([name, price, categoryPath, description, metadata]));
    if (!firsts.has(id)) firsts.set(detached(id), content);
    if (firsts.get(id) === content) return;
    let count = counts.get(id) ?? 1;
    do draft.id = `${id}-${++count}`;
    while (firsts.has(draft.id));
    counts.set(detached(id), count);
    firsts.set(detached(draft.id), content);
  };
}
