import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FeedConfig } from '../../../merchants/config/feed-source';
import { InputError } from '../../../platform/errors';
import { limited } from '../../../platform/http-client';
import { parseJson } from '../../../platform/json';
import { overLimit } from '../../../platform/limits';
import { untilAborted } from '../../../platform/parallel';
import type { ColumnReport } from '../../entry';
import { MAX_FEED_BYTES } from '../../formats/limits';
import { readFeedFile } from '../../formats/read-feed';
import type { ReadRequest, Source, SourceContext, SourceEvent } from '../source';
import type { Channel, RemoteFile } from './channel';
import { afterReading, filesToRead, type Synced } from './choose-files';
import { endsInMidLine, refuseIfStopped, waitIfJustWritten } from './uploads';

async function openChannel(config: FeedConfig, context: SourceContext): Promise<Channel> {
  switch (config.channel) {
    case 'push':
      return (await import('./push')).pushChannel(config, context);
    case 'https':
      return (await import('./https')).httpsChannel(config, context);
    case 's3':
      return (await import('./s3')).s3Channel(config, context);
    case 'gcs':
      return (await import('./gcs')).gcsChannel(config, context);
    case 'azure':
      return (await import('./azure')).azureChannel(config, context);
    case 'sftp':
      return (await import('./sftp')).sftpChannel(config, context);
    case 'ftp':
    case 'ftps':
      return (await import('./ftp')).ftpChannel(config, context);
  }
}

/** Gives up when time is out, and names a library's error by its code: its message can quote a URL or a secret. */
function fetching<Result>(config: FeedConfig, signal: AbortSignal, work: Promise<Result>): Promise<Result> {
  return untilAborted(signal, work).catch(
    (error: Error & { code?: string | number; cause?: { code?: string } }) => {
      if (error instanceof InputError || config.channel === 'push') throw error;
      const code = String(error.cause?.code ?? error.code ?? error.name).slice(0, 60);
      if (code.startsWith('Z_')) throw new InputError('The compressed feed is cut off or damaged.');
      throw new InputError(`The feed could not be fetched over ${config.channel} (${code}).`);
    },
  );
}

async function download(file: RemoteFile, path: string): Promise<void> {
  if ((file.size ?? 0) > MAX_FEED_BYTES) throw overLimit('The feed', MAX_FEED_BYTES, 'bytes');
  const destination = createWriteStream(path);
  await pipeline(limited(file.content(), 'The feed', MAX_FEED_BYTES), destination);
  if (file.size !== undefined && destination.bytesWritten !== file.size) {
    throw new InputError(
      `The feed was cut off or is still being written: ${destination.bytesWritten} bytes came, not ${file.size}.`,
    );
  }
}

async function* readFeed(
  config: FeedConfig,
  context: SourceContext,
  { watermark, cursor }: ReadRequest,
): AsyncGenerator<SourceEvent> {
  const { signal, clock, merchant } = context;
  const { currency, timeZone, tax } = merchant;
  const showsUploads = ['sftp', 'ftp', 'ftps'].includes(config.channel);
  let synced = parseJson(cursor ?? watermark ?? '') as Synced | undefined;
  const channel = await fetching(config, signal, openChannel(config, context));
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-feed-'));
  try {
    const found = await fetching(config, signal, channel.find(synced?.files[0]?.version));
    // A folder of deltas may well be empty, once one has been seen to arrive there.
    if (found.length === 0 && 'path' in config && !(config.mode === 'delta' && synced)) {
      throw new InputError(`No file matches ${config.path}.`);
    }
    const files = filesToRead(found, config.mode, synced);
    if (files.length === 0 && cursor === undefined) yield { kind: 'unchanged' };

    for (const file of files) {
      const path = join(folder, 'feed');
      let endedInMidLine: boolean | undefined;
      try {
        if (showsUploads) await waitIfJustWritten(file, clock);
        await fetching(config, signal, download(file, path));
        if (config.channel !== 'push') endedInMidLine = await endsInMidLine(path);
        if (showsUploads && endedInMidLine) refuseIfStopped(synced);
        // On any channel, an exporter that dies leaves a file that is served whole.
        const mayBeCut = showsUploads ? !synced?.endedInMidLine : synced?.endedInMidLine === false;
        const reports: ColumnReport[] = [];
        yield* readFeedFile(path, config, { currency, timeZone, tax, now: clock.now(), mayBeCut }, (report) =>
          reports.push(report),
        );
        for (const columns of reports) yield { kind: 'columns', columns };
      } catch (error) {
        throw error instanceof InputError && 'path' in config
          ? new InputError(`${file.name}: ${error.message}`)
          : error;
      }
      synced = { ...afterReading(file, config.mode, synced), endedInMidLine };
      yield { kind: 'watermark', watermark: JSON.stringify(synced) };
      if (file !== files.at(-1)) yield { kind: 'checkpoint', cursor: JSON.stringify(synced) };
    }
  } finally {
    channel.close?.();
    await rm(folder, { recursive: true, force: true });
  }
}

export function feedSource(config: FeedConfig, context: SourceContext): Source {
  return { reads: config.mode, read: (request) => readFeed(config, context, request) };
}
