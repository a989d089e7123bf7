import type { FieldMapping } from '../../merchants/config/mapping';
import { isRecord, type PlainRecord } from '../../platform/json';
import { FIELDS, type Field } from './column-names';
import { nameKey } from './values';

/** Takes one value from a row's cells, or from a record's values. */
export type Reader = (cells: readonly unknown[]) => unknown;

export type Paths = Partial<Record<Field, string>>;

/** The path that the mapping gives for each field. */
export function mappedPaths(mapping: FieldMapping = {}): Paths {
  const all: PlainRecord = { ...mapping, variants: mapping.variants?.path, deleted: mapping.deleted?.path };
  return Object.fromEntries(
    FIELDS.flatMap((field) => (typeof all[field] === 'string' ? [[field, all[field]]] : [])),
  );
}

function child(value: unknown, name: string): unknown {
  if (Array.isArray(value)) {
    if (/^\d+$/.test(name)) return value[Number(name)];
    return value.flatMap((item) => child(item, name) ?? []);
  }
  if (!isRecord(value)) return name === '0' ? value : undefined;
  if (Object.hasOwn(value, name)) return value[name];
  const key = Object.keys(value).find((each) => nameKey(each) === nameKey(name));
  return key === undefined ? undefined : value[key];
}

/** "images[0].src" and "images.0.src" alike. XML prefixes and the @ of an attribute are optional. */
export function pathSteps(path: string): string[] {
  return path
    .split(/[.[\]]+/)
    .map((step) => step.replace(/^(?:@|\w+:)/, ''))
    .filter((step) => step !== '' && step !== '$');
}

function indexOfName(names: readonly string[], name: string): number {
  const exact = names.indexOf(name);
  return exact >= 0 ? exact : names.findIndex((each) => nameKey(each) === nameKey(name));
}

/** Undefined if no column starts this path. */
export function pathReader(names: readonly string[], path: string): Reader | undefined {
  const whole = indexOfName(names, path);
  if (whole >= 0) return (cells) => cells[whole];
  const [first = '', ...steps] = pathSteps(path);
  const index = indexOfName(names, first);
  return index < 0 ? undefined : (cells) => steps.reduce(child, cells[index]);
}

/** The column that holds this path, or -1. */
export function indexOfPath(names: readonly string[], path: string): number {
  const whole = indexOfName(names, path);
  return whole >= 0 ? whole : indexOfName(names, pathSteps(path)[0] ?? path);
}
