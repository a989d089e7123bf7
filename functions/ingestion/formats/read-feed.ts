import type { FeedSettings } from '../../merchants/config/feed-settings';
import { InputError } from '../../platform/errors';
import type { CatalogEntry, ColumnReport, ReadContext } from '../entry';
import { toEntries } from '../mapping/to-entries';
import { markFollowed } from './column-report';
import { openCsv } from './csv';
import { createIdNumbering } from './distinct-ids';
import { evidenceNeeded, findEvidence } from './evidence';
import { openFeedFile, readText, readTextHead } from './file';
import { createJsonParser } from './json';
import type { FeedRules, OpenFeed } from './table';
import { taxIncludedCheck } from './tax-included';
import { openTree } from './tree';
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

/** Tells the format by content. */
export async function openFeed(path: string, rules: FeedRules): Promise<OpenFeed> {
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
  if (XML.test(head)) return openTree({ text, createParser: createXmlParser }, rules, 'XML');
  if (JSON_START.test(head)) return openTree({ text, createParser: createJsonParser }, rules, 'JSON');
  return openCsv(head, text, rules);
}

/**
 * Reads a catalog file of any supported format, always in the same order. Throws an `InputError`, perhaps after
 * yielding some entries, if the file cannot be read whole. The report of columns is final only after the last entry.
 */
export async function* readFeedFile(
  path: string,
  settings: FeedSettings,
  context: ReadContext,
  onColumns?: (report: ColumnReport) => void,
): AsyncGenerator<CatalogEntry> {
  const rules: FeedRules = {
    ...settings,
    ...context,
    onFollowed: (name, field) => markFollowed(columns, name, field),
  };
  const { columns, drafts } = await openFeed(path, rules);
  onColumns?.(columns);
  const numberId = createIdNumbering();
  const checkTaxIncluded = taxIncludedCheck(columns, rules);
  // Naming the column in the mapping asks for each row to be converted, even with no shop to go by.
  if (rules.mapping?.taxIncluded) rules.tax ??= { pricesIncludeTax: true, defaultRatePercent: 0 };
  for await (const draft of drafts()) {
    numberId(draft);
    checkTaxIncluded(draft);
    for (const key of evidenceNeeded(draft, rules))
      rules.evidence = { ...rules.evidence, ...(await findEvidence(key, drafts())) };
    for (const entry of toEntries(draft, rules)) yield entry;
  }
}
