import type { Readable } from 'node:stream';
import { GetObjectCommand, ListObjectsV2Command, S3Client } from '@aws-sdk/client-s3';
import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { InputError } from '../../../platform/errors';
import { merchantCredentials, requestHandler } from '../aws-credentials';
import type { SourceContext } from '../source';
import { type Channel, filePattern, matchingFiles } from './channel';

export async function s3Channel(config: ChannelConfig<'s3'>, context: SourceContext): Promise<Channel> {
  const { bucket: Bucket, region } = config;
  if (Bucket === context.bucket.name)
    throw new InputError("A feed cannot be in the deployment's own bucket.");
  const credentials = await merchantCredentials(config, context);
  const client = new S3Client({ requestHandler, ...context.aws, region, credentials });
  const options = { abortSignal: context.signal };
  const pattern = filePattern(config.path.replace(/^\//, ''));

  return {
    find: () =>
      matchingFiles(pattern, async (ContinuationToken) => {
        const list = new ListObjectsV2Command({
          Bucket,
          Prefix: pattern.prefix,
          Delimiter: '/',
          ContinuationToken,
        });
        const { Contents = [], NextContinuationToken: next } = await client.send(list, options);
        const files = Contents.map(({ Key = '', ETag, LastModified, Size }) => ({
          name: Key.slice(pattern.folder.length),
          version: ETag,
          modifiedAt: LastModified?.getTime(),
          size: Size,
          async *content(): AsyncGenerator<Uint8Array> {
            yield* (await client.send(new GetObjectCommand({ Bucket, Key }), options)).Body as Readable;
          },
        }));
        return { files, next };
      }),
    close: () => client.destroy(),
  };
}
