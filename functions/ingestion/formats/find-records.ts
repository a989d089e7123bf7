import { isRecord, type PlainRecord } from '../../platform/json';
import { findColumns } from '../mapping/columns';
import { nameKey } from '../mapping/values';
import type { FeedRules } from './table';

/** Keys under which documents usually keep their products, the likeliest first. */
const LIST_KEYS = [
  'products',
  'product',
  'items',
  'item',
  'entry',
  'offer',
  'shopitem',
  'data',
  'results',
  'records',
  'rows',
  'row',
  'node',
];
const SAMPLE_SIZE = 200;
const MAX_PLACES = 2000;

export interface RecordPlace {
  path: string[];
  /** True where the last key is itself data, as in {"fruit": […], "tea": […]} or {"sku1": {…}, "sku2": {…}}. */
  anyLastKey: boolean;
  sample: PlainRecord;
}

/** Gives a test for whether a record's keys could describe a product. */
export function productTest(rules: FeedRules): (record: PlainRecord) => boolean {
  let last = { shape: '', isProduct: false };
  return (record) => {
    const names = Object.keys(record);
    const shape = names.join('\n');
    if (shape === last.shape) return last.isProduct;
    const { readers } = findColumns(names, rules);
    const isPriced = readers.price ?? readers.salePrice ?? readers.variants;
    last = {
      shape,
      isProduct: Boolean((readers.name && isPriced) || (readers.id && (readers.deleted ?? readers.variants))),
    };
    return last.isProduct;
  };
}

function rankOf(path: string[]): number {
  const rank = LIST_KEYS.indexOf(nameKey(path.at(-1) ?? ''));
  return rank < 0 ? LIST_KEYS.length : rank;
}

/** The shallowest place in the start of a document whose records look like products. */
export function findRecords(top: unknown[], rules: FeedRules): RecordPlace | undefined {
  const isProduct = productTest(rules);
  let level = [{ path: [] as string[], records: top.filter(isRecord) }];
  while (level.length > 0) {
    const next = new Map<string, (typeof level)[number]>();
    for (const { path, records } of level.sort((a, b) => rankOf(a.path) - rankOf(b.path))) {
      const sample = records.find(isProduct);
      if (sample) return { path, sample, anyLastKey: path.length > 0 && rankOf(path) === LIST_KEYS.length };
      for (const [key, value] of records.slice(0, SAMPLE_SIZE).flatMap((record) => Object.entries(record))) {
        const children = [value].flat(2).filter(isRecord).slice(0, SAMPLE_SIZE);
        if (children.length === 0 || next.size >= MAX_PLACES) continue;
        const id = [...path, key].join('\n');
        const place = next.get(id) ?? { path: [...path, key], records: [] };
        if (place.records.length < SAMPLE_SIZE) place.records.push(...children);
        next.set(id, place);
      }
    }
    level = [...next.values()];
  }
  return undefined;
}

/** True for `[]`, `{"products": []}` or a feed with no items, but not for `{"error": "Try later"}`. */
export function isEmptyList(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isEmptyList);
  if (!isRecord(value)) return value === '';
  const lists = Object.keys(value).filter((key) => LIST_KEYS.includes(nameKey(key)));
  if (lists.length > 0) return lists.every((key) => isEmptyList(value[key]));
  return isRecord(value.channel) && !('item' in value.channel);
}
