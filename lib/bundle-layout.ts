import { cp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { entriesOf, mapValues } from '../functions/platform/collections';
import { type FunctionName, FUNCTIONS } from '../functions/platform/topology';
import { DIST } from './paths';

export const HANDLER = 'index.handler';
export const WIDGET_FILE = 'widget.html';

/** Each function's folder. */
export type Bundles = Record<FunctionName, string>;

export function bundlesIn(parent: string): Bundles {
  return mapValues(FUNCTIONS, (_spec, name) => resolve(parent, name));
}

/** The bundles that ship in the package. */
export const PREBUILT_BUNDLES = bundlesIn(join(DIST, 'functions'));

/** Copies each function's prebuilt bundle to `<parent>/<name>`. */
export async function copyPrebuiltBundles(parent: string): Promise<Bundles> {
  const bundles = bundlesIn(parent);
  for (const [name, folder] of entriesOf(bundles)) {
    await rm(folder, { recursive: true, force: true });
    await cp(PREBUILT_BUNDLES[name], folder, { recursive: true });
  }
  return bundles;
}
