import type { FeedSettings } from '../../merchants/config/feed-settings';
import { InputError } from '../../platform/errors';
import type { CatalogEntry, ReadContext } from '../entry';
import type { ProductDraft } from '../mapping/draft';
import { toEntries } from '../mapping/to-entries';
import { openCsv } from './csv';
import { evidenceNeeded, findEvidence } from './evidence';
import { openFeedFile, readText, readTextHead } from './file';
import { createJsonParser } from './json';
import type { FeedRules } from './table';
import { treeDrafts } from './tree';
import { openWorkbook } from './xlsx';
import { createXmlParser } from './xml';

const UNSUPPORTED = [
  ['\xd0\xcf\x11\xe0', 'an old (.xls) or password-protected Excel workbook'],
  ['%PDF', 'a PDF'],
  ['\x89PNG', 'an image'],
  ['\xff\xd8\xff', 'an image'],
] as const;
const WEB_PAGE =
  /^\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|h1|div|p|br|title|meta|script|table)[\s/>]/i;
const XML = /^\s*<[?!\p{L}_]/u;
/** "[Draft] Price list" is the title of a table. */
const JSON_START = /^\s*(?:\{|\[\s*(?:[[\]{"]|null|$))/;

/** Tells the format by content, and gives a function that reads the file from its start. */
async function openDrafts(path: string, rules: FeedRules): Promise<() => AsyncIterable<ProductDraft>> {
  const file = await openFeedFile(path);
  const signature = file.head.toString('latin1', 0, 8);
  if (signature.startsWith('PK\x03\x04')) return openWorkbook(file, rules);
  const [, unsupported] = UNSUPPORTED.find(([start]) => signature.startsWith(start)) ?? [];
  if (unsupported) throw new InputError(`The file is ${unsupported}. Save the catalog as .xlsx or CSV.`);

  const head = await readTextHead(file, rules.encoding);
  const text = (): AsyncIterable<string> => readText(file, rules.encoding);
  if (head.trim() === '') throw new InputError('The file is empty.');
  if (WEB_PAGE.test(head))
    throw new InputError('The file is an HTML page, not a catalog. It may be an error or sign-in page.');
  if (XML.test(head)) return () => treeDrafts({ text, createParser: createXmlParser }, rules, true);
  if (JSON_START.test(head)) return () => treeDrafts({ text, createParser: createJsonParser }, rules, false);
  return openCsv(head, text, rules);
}

/**
 * Reads a catalog file of any supported format, always in the same order. Throws an `InputError`, perhaps after
 * yielding some entries, if the file cannot be read whole.
 */
export async function* readFeedFile(
  path: string,
  settings: FeedSettings,
  context: ReadContext,
): AsyncGenerator<CatalogEntry> {
  const rules: FeedRules = { ...settings, ...context };
  const drafts = await openDrafts(path, rules);
  for await (const draft of drafts()) {
    for (const key of evidenceNeeded(draft, rules))
      rules.evidence = { ...rules.evidence, ...(await findEvidence(key, drafts())) };
    for (const entry of toEntries(draft, rules)) yield entry;
  }
}
