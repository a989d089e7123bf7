import { mkdir, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { InputError } from '../../functions/platform/errors';

function refuse(path: string, { code }: NodeJS.ErrnoException): never {
  throw new InputError(
    code === 'EEXIST'
      ? `${path} already exists. Choose a new name.`
      : `${path} could not be written (${code}).`,
  );
}

/** For its owner's eyes only. It never overwrites: an earlier file may be the only copy of deleted details. */
export function writeNewFile(path: string, content: string | Buffer): Promise<void> {
  return writeFile(path, content, { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) =>
    refuse(path, error),
  );
}

/** In one step, so that a full disk or a crash cannot leave half a file. */
export async function replaceFile(path: string, content: string): Promise<void> {
  try {
    const target = await realpath(path);
    const draft = `${target}.${process.pid}.tmp`;
    await writeFile(draft, content, { mode: (await stat(target)).mode });
    await rename(draft, target);
  } catch (error) {
    refuse(path, error as NodeJS.ErrnoException);
  }
}

/** New, so that no file of an earlier report is taken for part of this one. */
export function makeNewFolder(path: string): Promise<void> {
  return mkdir(path, { mode: 0o700 }).catch((error: NodeJS.ErrnoException) => refuse(path, error));
}
