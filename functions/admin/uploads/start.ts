import { randomUUID } from 'node:crypto';
import { createPresignedPost } from '@aws-sdk/s3-presigned-post';
import * as z from 'zod';
import { MAX_FEED_BYTES } from '../../ingestion/formats/limits';
import {
  feedSettingsOf,
  incomingKey,
  type Preview,
  previewedFileKey,
  writePreview,
} from '../../ingestion/preview/record';
import { configHashOf } from '../../ingestion/sync/basis';
import type { CatalogJob } from '../../ingestion/sync/jobs';
import { newRunId } from '../../ingestion/sync/report';
import { isPushed } from '../../merchants/config/catalog-capabilities';
import { openCatalogBucket } from '../../platform/bucket';
import { InputError } from '../../platform/errors';
import { openQueue } from '../../platform/queue';
import { openTable } from '../../platform/table';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { type FileChoices, withChoices } from './choices';
import { hasOtherSettings, latestPreview, replacedError, requirePreview } from './status';

const FORM_LIFE_SECONDS = 3600;
const MAX_FILE_NAME_LENGTH = 120;

export interface UploadForm {
  uploadId: string;
  url: string;
  /** To be posted before the field `file`. */
  fields: Record<string, string>;
}

function requirePushed({ merchant }: AdminContext): void {
  if (!isPushed(merchant.catalog.source))
    throw new InputError('This catalog is fetched from your own system, so change your products there.');
}

/** Lets a browser put one file in the bucket, where nothing reads it until `previewUpload`. */
export async function signUploadForm(context: AdminContext): Promise<UploadForm> {
  requirePushed(context);
  const { client, name } = openCatalogBucket(context.runtime);
  const uploadId = randomUUID();
  const form = await createPresignedPost(client, {
    Bucket: name,
    Key: incomingKey(context.merchant.merchantKey, uploadId),
    Conditions: [['content-length-range', 0, MAX_FEED_BYTES]],
    Expires: FORM_LIFE_SECONDS,
  });
  return { uploadId, ...form };
}

async function queuePreview(
  context: AdminContext,
  file: Pick<Preview, 'fileName' | 'copyOf' | 'settings'>,
  earlier?: Preview,
): Promise<string> {
  const { runtime, merchant, clock } = context;
  const { merchantKey } = merchant;
  requirePushed(context);
  const startedAt = clock.now();
  const id = newRunId(startedAt);
  const latest = earlier ?? (await latestPreview(context));
  const follows = latest?.step === 'published' ? latest.id : latest?.follows;
  const preview: Preview = {
    ...file,
    id,
    startedAt,
    follows,
    step: 'queued',
    configHash: configHashOf(merchant),
  };
  await audit(context, 'catalog.preview', file.fileName);
  const products = openTable(runtime, 'products');
  if (
    !(await writePreview(
      products,
      merchantKey,
      preview,
      earlier && { id: earlier.id, steps: [earlier.step] },
    ))
  )
    throw replacedError();
  await openQueue<CatalogJob>(runtime, 'catalog').send([{ kind: 'preview', merchantKey, previewId: id }]);
  return id;
}

/** Has the ingest function say what the file would change. It replaces any earlier preview. Returns the new one's id. */
export function previewUpload(context: AdminContext, uploadId: string, fileName: string): Promise<string> {
  const { merchant } = context;
  if (!z.uuid().safeParse(uploadId).success) throw new InputError('Choose a file first.');
  return queuePreview(context, {
    fileName: fileName.slice(0, MAX_FILE_NAME_LENGTH),
    copyOf: incomingKey(merchant.merchantKey, uploadId),
    settings: feedSettingsOf(merchant),
  });
}

/** The same file against today's catalog, and with any new choices. Returns the new preview's id. */
export async function previewAgain(
  context: AdminContext,
  id: string,
  choices?: FileChoices,
): Promise<string> {
  const { merchant } = context;
  const earlier = await requirePreview(context, id);
  const { fileName, sample } = earlier;
  const settings = hasOtherSettings(merchant, earlier) ? feedSettingsOf(merchant) : earlier.settings;
  const file = {
    fileName,
    copyOf: sample ? previewedFileKey(merchant.merchantKey, earlier) : earlier.copyOf,
    settings: choices ? withChoices(settings, sample?.columns ?? [], choices) : settings,
  };
  return queuePreview(context, file, earlier);
}
