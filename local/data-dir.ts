import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../functions/platform/errors';

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Creates the folder and locks it against a second stack. Returns a function that unlocks it. */
export function claimDataDir(dataDir: string): () => void {
  const lock = join(dataDir, 'stack.pid');
  const holder = existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0;
  // In a container a restarted process often has the id of the one that died.
  if (holder !== process.pid && isRunning(holder)) {
    throw new InputError(
      `Another stack (process ${holder}) is using ${dataDir}. If it is not, delete ${lock}.`,
    );
  }
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(lock, String(process.pid));
  } catch (error) {
    throw new InputError(
      `The data folder ${dataDir} cannot be written (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
  return () => rmSync(lock, { force: true });
}
