import {
  type Preview,
  previewedFileKey,
  withFeedSettings,
  writePreview,
} from '../../ingestion/preview/record';
import type { CatalogJob } from '../../ingestion/sync/jobs';
import { ConflictError, InputError } from '../../platform/errors';
import { openQueue } from '../../platform/queue';
import { openTable } from '../../platform/table';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { changeSettings } from '../merchants/settings';
import { hasOtherSettings, replacedError, uploadStatus } from './status';

const staleError = (): ConflictError =>
  new ConflictError('Your catalog changed after this preview was made, so nothing was published.');

async function rememberAndSync(context: AdminContext, preview: Preview): Promise<void> {
  const { merchantKey } = context.merchant;
  const { id: runId, fileName, settings, basis, changes } = preview;
  await audit(context, 'catalog.publish', fileName);
  await changeSettings(context, (config) => {
    if (hasOtherSettings(config, preview)) throw staleError();
    return withFeedSettings(config, settings);
  });
  const upload = previewedFileKey(merchantKey, preview);
  const acceptShrink = changes?.isSteepShrink;
  await openQueue<CatalogJob>(context.runtime, 'catalog').send([
    { kind: 'sync', merchantKey, runId, trigger: 'push', full: true, upload, basis, acceptShrink },
  ]);
}

/** Puts a previewed file on sale, and keeps its choices for the next one. Repeating it does nothing. */
export async function publishUpload(
  context: AdminContext,
  id: string,
  { acceptShrink }: { acceptShrink: boolean },
): Promise<void> {
  const { runtime, merchant, clock } = context;
  const status = await uploadStatus(context, id);
  if (status.step === 'publishing' || status.step === 'published') return;
  if (status.step === 'replaced') throw replacedError();
  if (status.step === 'stale') throw staleError();
  if (status.step !== 'ready' || status.preview.changes?.isEmpty)
    throw new InputError('This file is not ready to be published.');
  const { preview } = status;
  if (preview.changes?.isSteepShrink && !acceptShrink)
    throw new InputError('This file takes many products off sale. Tick the box if you mean that.');

  const products = openTable(runtime, 'products');
  const published: Preview = { ...preview, step: 'published', publishedAt: clock.now() };
  // Another request came first, and reading the status again says which.
  if (!(await writePreview(products, merchant.merchantKey, published, { id, steps: ['ready'] })))
    return publishUpload(context, id, { acceptShrink });
  try {
    await rememberAndSync(context, preview);
  } catch (error) {
    await writePreview(products, merchant.merchantKey, preview, { id, steps: ['published'] });
    throw error;
  }
}
