import { load } from 'cheerio/slim';
import type { ChannelConfig } from '../../../merchants/config/feed-source';
import { requireSecret } from '../../../merchants/config/secret-fields';
import type { SourceContext } from '../source';
import { type Channel, filePattern, matchingFiles } from './channel';
import { get, requireOk, replyText, wholeBodyOf } from './http';

const SERVER = 'Azure Blob Storage';

export function azureChannel(config: ChannelConfig<'azure'>, context: SourceContext): Channel {
  const container = config.containerUrl.replace(/\/$/, '');
  const sas = requireSecret(context.secrets, 'sasToken').trim().replace(/^\?/, '');
  const pattern = filePattern(config.path.replace(/^\//, ''));

  async function* download(path: string): AsyncGenerator<Uint8Array> {
    const url = `${container}/${path.split('/').map(encodeURIComponent).join('/')}?${sas}`;
    yield* wholeBodyOf(await requireOk(await get(context, url), SERVER));
  }

  return {
    find: () =>
      matchingFiles(pattern, async (marker) => {
        const query = Object.entries({
          restype: 'container',
          comp: 'list',
          delimiter: '/',
          prefix: pattern.prefix,
          marker,
        })
          .flatMap(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : []))
          .join('&');
        const $ = load(await replyText(await get(context, `${container}?${query}&${sas}`), SERVER), {
          xml: true,
        });
        const files = $('Blobs > Blob')
          .toArray()
          .map((blob) => {
            const field = (selector: string): string => $(blob).find(selector).first().text();
            const path = field('Name');
            return {
              name: path.slice(pattern.folder.length),
              version: field('Etag') || undefined,
              modifiedAt: Date.parse(field('Last-Modified')) || undefined,
              content: () => download(path),
            };
          });
        return { files, next: $('NextMarker').text() };
      }),
  };
}
