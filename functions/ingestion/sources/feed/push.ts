import type { Readable } from 'node:stream';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { InputError, isErrorNamed } from '../../../platform/errors';
import type { SourceContext } from '../source';
import type { Channel } from './channel';

export function pushChannel(
  { mode }: ChannelConfig<'push'>,
  { bucket, upload, signal }: SourceContext,
): Channel {
  const pushAgain = new InputError('No pushed file is in store. Send one with `chatshop catalog push FILE`.');
  if (!upload) throw pushAgain;

  async function* content(): AsyncGenerator<Uint8Array> {
    const { Body } = await bucket.client
      .send(new GetObjectCommand({ Bucket: bucket.name, Key: upload }), { abortSignal: signal })
      .catch((error: unknown) => Promise.reject(isErrorNamed(error, 'NoSuchKey') ? pushAgain : error));
    yield* Body as Readable;
  }

  return {
    async find(lastApplied = '') {
      // Keys sort by the time of the push, and a job that waited or crashed can run after a later one.
      if (mode === 'delta' && upload < lastApplied) {
        throw new InputError(
          'A file that was pushed later has already been applied. Push these changes again if they still hold.',
        );
      }
      return [{ name: 'upload', version: upload, content }];
    },
  };
}
