import { InputError } from '../../../platform/errors';
import { isRecord, type PlainRecord } from '../../../platform/json';
import { quoted } from '../../mapping/draft';
import { pathReader } from '../../mapping/paths';
import { deepest, textOf } from '../../mapping/values';

const MAX_CATEGORY_DEPTH = 20;

export function valueAt(json: unknown, path: string): unknown {
  return isRecord(json) ? pathReader(Object.keys(json), path)?.(Object.values(json)) : undefined;
}

/** A reply of the wrong shape must never pass for an empty shop or a deleted product. */
export function listAt(json: unknown, path?: string): PlainRecord[] {
  const list = path === undefined ? json : valueAt(json, path);
  if (Array.isArray(list)) return list.filter(isRecord);
  throw new InputError(
    `The store's reply ${path === undefined ? 'is not a list' : `has no list at ${quoted(path)}`}.`,
  );
}

export function countOf(value: unknown, name: string): number {
  if (/^\d{1,15}$/.test(textOf(value))) return Number(value);
  throw new InputError(`The store's reply has no count in ${quoted(name)}.`);
}

export interface Category {
  id: unknown;
  parentId: unknown;
  name: unknown;
}

/** Gives the function that turns a product's category ids into its most specific path of names. */
export function categoryPaths(categories: Category[]): (ids: unknown[]) => string[] {
  const byId = new Map(categories.map((category) => [textOf(category.id), category]));
  function pathOf(id: unknown, depth: number): string[] {
    const category = depth < MAX_CATEGORY_DEPTH ? byId.get(textOf(id)) : undefined;
    return category ? [...pathOf(category.parentId, depth + 1), textOf(category.name)] : [];
  }
  return (ids) => deepest(ids.map((id) => pathOf(id, 0)));
}

export function booleanAt(json: unknown, path: string): boolean | undefined {
  const value = valueAt(json, path);
  return typeof value === 'boolean' ? value : undefined;
}
