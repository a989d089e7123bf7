// SFTP and FTP servers show a file while it is being uploaded, and keep what came if the upload stops.
import { open } from 'node:fs/promises';
import { type Clock, SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { RemoteFile } from './channel';
import type { Synced } from './choose-files';

const QUIET_MS = 20 * SECOND;

/** If the file grows meanwhile, its download will not have the listed size. */
export async function waitIfJustWritten({ modifiedAt = 0 }: RemoteFile, clock: Clock): Promise<void> {
  if (Math.abs(clock.now() - modifiedAt) < QUIET_MS) await clock.sleep(QUIET_MS);
}

/** True for a text table with no final line break. The other formats show for themselves whether they are whole. */
export async function endsInMidLine(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const textAt = async (position: number): Promise<string> => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(2), 0, 2, Math.max(position, 0));
      return buffer.toString('latin1', 0, bytesRead);
    };
    const isPacked = ['PK', '\x1f\x8b'].includes(await textAt(0));
    return !isPacked && !/[\n\r\]}>]\0?$/.test(await textAt(size - 2));
  } finally {
    await file.close();
  }
}

/** An exporter ends its files the same way each time, so the last file shows whether this one should have a line break. */
export function refuseIfStopped(synced?: Synced): void {
  if (synced?.endedInMidLine === false)
    throw new InputError(
      'The upload seems to have stopped: the file ends in the middle of a line, and the last one did not. Upload it again, ending with a line break.',
    );
}
