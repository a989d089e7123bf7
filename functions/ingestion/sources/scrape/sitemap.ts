import { gunzipSync } from 'node:zlib';
import sax from 'sax';
import type { Problem } from '../../mapping/draft';

/** The sitemap protocol's own limit, packed or not. */
export const MAX_SITEMAP_BYTES = 50 * 1024 * 1024;

export interface Sitemap {
  isIndex: boolean;
  addresses: string[];
}

function readXml(text: string): Sitemap | Problem {
  // Not strict, since shops leave "&" bare in addresses.
  const parser = sax.parser(false, { lowercase: true });
  const addresses: string[] = [];
  let [root, content, depth] = ['', '', 0];
  parser.onopentag = ({ name }) => {
    if (depth++ === 0) root ||= name.replace(/^.*:/, '');
    content = '';
  };
  parser.ontext = parser.oncdata = (part) => (content += part);
  parser.onclosetag = (name) => {
    // Deeper ones are the addresses of pictures and videos.
    if (depth-- === 3 && /(?:^|:)loc$/.test(name)) addresses.push(content.trim());
  };
  parser.onerror = () => parser.resume();
  parser.write(text).close();
  if (root !== 'urlset' && root !== 'sitemapindex') return { problem: 'is not a sitemap' };
  return depth === 0 ? { isIndex: root === 'sitemapindex', addresses } : { problem: 'is cut off' };
}

/** An XML sitemap or index, or a text file with one address a line, gzipped or not. */
export function readSitemap(bytes: Buffer): Sitemap | Problem {
  let text: string;
  try {
    const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
    text = new TextDecoder().decode(
      isGzip ? gunzipSync(bytes, { maxOutputLength: MAX_SITEMAP_BYTES }) : bytes,
    );
  } catch {
    return { problem: `is damaged, or unpacks to more than ${MAX_SITEMAP_BYTES / 2 ** 20} MB` };
  }
  return /^\s*https?:/.test(text) ? { isIndex: false, addresses: text.trim().split(/\s+/) } : readXml(text);
}
