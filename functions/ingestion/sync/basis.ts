import type { Merchant } from '../../merchants/merchant';
import { InputError } from '../../platform/errors';
import { sha256 } from '../../platform/hash';
import { isRecord } from '../../platform/json';
import { VERSION } from '../../platform/version';
import type { Basis } from './jobs';
import type { Run } from './run';
import { type SyncState, updateState } from './state';

/** Any of these can change what the same input means, which makes a watermark worthless. */
export function configHashOf({ catalog, currency, timeZone, tax }: Merchant): string {
  function sortKeys(_key: string, value: unknown): unknown {
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    // An empty mapping means the same as none.
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
  return sha256(JSON.stringify([catalog.source, currency, timeZone, tax, VERSION], sortKeys)).slice(0, 16);
}

export function isSameCatalog(basis: Basis, { version, upload }: SyncState): boolean {
  return basis.version === version && basis.upload === upload;
}

/** Makes a previewed file the catalog's own, if nothing has changed since its preview. */
export async function adoptPreviewedFile({ ingest, merchant, job, lock }: Run): Promise<void> {
  const { merchantKey, basis, upload } = job;
  if (!basis) return;
  // A push takes no lock to replace the file.
  const isNotReplaced = {
    expression: 'attribute_not_exists(upload) OR upload = :seen',
    values: { ':seen': basis.upload ?? '' },
  };
  const isAdopted =
    basis.configHash === configHashOf(merchant) &&
    (lock.state.upload === upload ||
      (isSameCatalog(basis, lock.state) &&
        (await updateState(ingest.products, merchantKey, { upload }, isNotReplaced))));
  if (!isAdopted) throw new InputError('The catalog or its settings changed after this file was previewed.');
  lock.state.upload = upload;
}
