import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '../../../functions/platform/errors';

const isMerchantFile = (name: string): boolean => /^[^.].*(?<!\.schema)\.json$/i.test(name);

async function filesAt(path: string): Promise<string[]> {
  // What is no folder is taken for a file, and fails by itself if it cannot be read.
  const names = await readdir(path).catch(() => undefined);
  if (!names) return [path];
  return names
    .filter(isMerchantFile)
    .sort()
    .map((name) => join(path, name));
}

/** Each file once, with a folder standing for the JSON files directly in it. */
export async function merchantFilesIn(paths: string[]): Promise<string[]> {
  const files = (await Promise.all(paths.map(filesAt))).flat();
  if (files.length === 0) throw new InputError(`There is no .json file directly in ${paths.join(' or ')}.`);
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}
