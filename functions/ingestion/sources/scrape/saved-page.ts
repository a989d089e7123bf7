import { buffer } from 'node:stream/consumers';
import { InputError } from '../../../platform/errors';
import { limited } from '../../../platform/http-client';
import type { CatalogEntry } from '../../entry';
import { openFeedFile } from '../../formats/file';
import { isProblem } from '../../mapping/draft';
import { MAX_PAGE_BYTES, parsePage } from './page/html';
import { type PageRules, readJsonLd, readPage } from './page/read-page';
import { checkSelectors } from './page/selectors';

/** Reads a saved product page, or its JSON-LD alone, as a crawl would. */
export async function readSavedPage(
  path: string,
  rules: PageRules & { encoding?: string },
): Promise<CatalogEntry[]> {
  checkSelectors(rules.selectors);
  const file = await openFeedFile(path);
  const bytes = await buffer(limited(file.bytes(), 'The page', MAX_PAGE_BYTES));
  const text = new TextDecoder(rules.encoding).decode(bytes);
  const isJson = /^\s*[[{]/.test(text);
  const page = isJson ? undefined : parsePage({ bytes, charset: rules.encoding });
  const found = isProblem(page) ? page : page ? readPage(page, rules) : readJsonLd(text, rules);
  if (isProblem(found)) throw new InputError(`The ${isJson ? 'JSON-LD' : 'HTML page'} ${found.problem}.`);
  return found;
}
