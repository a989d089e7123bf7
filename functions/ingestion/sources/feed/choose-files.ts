import { InputError } from '../../../platform/errors';
import type { RemoteFile } from './channel';

/** A feed's watermark: the time of the newest file synced, and every synced file of that very time. */
export interface Synced {
  modifiedAt: number;
  files: Pick<RemoteFile, 'name' | 'version'>[];
  /** Whether the last file had no final line break. Not kept for pushed files, which people edit by hand. */
  endedInMidLine?: boolean;
}

const names = new Intl.Collator('en', { numeric: true });
const timeOf = ({ modifiedAt = 0 }: RemoteFile): number => modifiedAt;

/** While the latest export is deleted to be replaced, the newest match holds yesterday's prices. */
function refuseOlderSnapshot(newest: RemoteFile, { modifiedAt, files: [last] }: Synced): void {
  if (!last || newest.name === last.name || timeOf(newest) >= modifiedAt) return;
  throw new InputError(
    `${newest.name} is older than ${last.name}, which was read last. To go back to it, run \`chatshop catalog sync --full\`.`,
  );
}

/** Oldest first: of a snapshot's files only the newest, and of a delta's each one that is new. */
export function filesToRead(found: RemoteFile[], mode: 'snapshot' | 'delta', synced?: Synced): RemoteFile[] {
  const inOrder = found.toSorted((a, b) => timeOf(a) - timeOf(b) || names.compare(a.name, b.name));
  const newest = inOrder.at(-1);
  if (mode === 'snapshot' && newest && synced) refuseOlderSnapshot(newest, synced);
  const candidates =
    mode === 'snapshot'
      ? inOrder.slice(-1)
      : inOrder.filter((file) => timeOf(file) >= (synced?.modifiedAt ?? 0));
  return candidates.filter(
    ({ name, version }) =>
      !version || !synced?.files.some((file) => file.name === name && file.version === version),
  );
}

export function afterReading(file: RemoteFile, mode: 'snapshot' | 'delta', synced?: Synced): Synced {
  const { name, version } = file;
  const sameTime = mode === 'delta' && synced?.modifiedAt === timeOf(file) ? synced.files : [];
  return {
    modifiedAt: timeOf(file),
    files: [{ name, version }, ...sameTime.filter((other) => other.name !== name)],
  };
}
