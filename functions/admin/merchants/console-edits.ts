// A merchant's file and its console both change its config. The registration notes what the console changed,
// until a file that agrees is applied, so that an older file cannot undo it unnoticed.
import { isDeepStrictEqual } from 'node:util';
import type { Merchant } from '../../merchants/merchant';
import type { ConsoleEdits } from '../../merchants/store';
import { sha256 } from '../../platform/hash';
import { isRecord } from '../../platform/json';

const EARLIER_VALUES_KEPT = 20;

const hashOf = (value: unknown): string => sha256(JSON.stringify([value])).slice(0, 12);

const settingAt = (config: unknown, path: string): unknown =>
  path.split('.').reduce((part, name) => (isRecord(part) ? part[name] : undefined), config);

/** A copy with this setting replaced, or with `undefined` taken out. */
function withSetting(config: unknown, path: string, value: unknown): object {
  const [name = '', ...rest] = path.split('.');
  const parts = isRecord(config) ? config : {};
  const part = rest.length > 0 ? withSetting(parts[name], rest.join('.'), value) : value;
  return Object.fromEntries(Object.entries({ ...parts, [name]: part }).filter(([, v]) => v !== undefined));
}

/** The settings that differ, such as `fulfillment.options`. A list or a mapping is one setting. */
export function changedSettings(before: unknown, after: unknown, path = ''): string[] {
  const isGroup = !path.includes('.') || path === 'catalog.source';
  if (!isGroup || !isRecord(before) || !isRecord(after))
    return JSON.stringify(before) === JSON.stringify(after) ? [] : [path];
  return Object.keys({ ...before, ...after }).flatMap((name) =>
    changedSettings(before[name], after[name], path ? `${path}.${name}` : name),
  );
}

export function withEdits(edits: ConsoleEdits = {}, before: Merchant, changed: string[]): ConsoleEdits {
  const paths = changed.map((path) => Object.keys(edits).find((old) => path.startsWith(`${old}.`)) ?? path);
  const noted = paths.map((path): [string, string[]] => {
    const [first, ...later] = new Set([...(edits[path] ?? []), hashOf(settingAt(before, path))]);
    // The first is what the file had, so it always stays.
    return [path, [first ?? '', ...later.slice(-EARLIER_VALUES_KEPT)]];
  });
  return { ...edits, ...Object.fromEntries(noted) };
}

/**
 * The settings that were changed in the console and that `file` would change again. In a conflict, the file has a
 * value of its own, and not just one that the console has replaced.
 */
export function consoleChanges(
  edits: ConsoleEdits = {},
  stored: Merchant,
  file: Merchant,
): { changed: string[]; conflicts: string[] } {
  const changed = Object.keys(edits).filter(
    (path) => !isDeepStrictEqual(settingAt(file, path), settingAt(stored, path)),
  );
  return {
    changed,
    conflicts: changed.filter((path) => !edits[path]?.includes(hashOf(settingAt(file, path)))),
  };
}

/** A copy of `file` that has these settings as `stored` does. */
export const withSettingsOf = (stored: Merchant, paths: string[], file: unknown): unknown =>
  paths.reduce((merged, path) => withSetting(merged, path, settingAt(stored, path)), file);
