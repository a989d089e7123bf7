import { settingName } from '../../merchants/config/mapping';
import { InputError } from '../../platform/errors';
import { isRecord } from '../../platform/json';
import { overLimit } from '../../platform/limits';
import { quoted } from '../mapping/draft';
import { pathSteps } from '../mapping/paths';
import { recordsOf } from '../mapping/values';
import { findRecords, isEmptyList, productTest, type RecordPlace } from './find-records';
import { checkRecordCount } from './json-count';
import { MAX_RECORD_BYTES, MAX_ROWS } from './limits';
import { recordFeed } from './record-feed';
import type { FeedRules, OpenFeed } from './table';
import type { CreateTreeParser, TreeRecord } from './tree-parser';

/** A JSON or XML file. Each call of `text` reads it from the start. */
export interface TreeFile {
  text(): AsyncIterable<string>;
  createParser: CreateTreeParser;
}

const FIRST_LOOK = 128 * 1024;

/** Undefined for a document that holds an empty list. */
async function locate({ text, createParser }: TreeFile, rules: FeedRules): Promise<RecordPlace | undefined> {
  const parser = createParser(() => true);
  const top: unknown[] = [];
  const look = (): RecordPlace | undefined => {
    for (const { value } of parser.take()) top.push(value);
    return findRecords([...top, parser.partial()], rules);
  };
  const fix = `Name their place as "records", and their fields, in the ${settingName('mapping')}.`;
  let [size, nextLook] = [0, FIRST_LOOK];
  for await (const chunk of text()) {
    parser.write(chunk);
    if ((size += chunk.length) < nextLook) continue;
    const place = look();
    if (place) return place;
    if (size >= MAX_RECORD_BYTES)
      throw new InputError(
        `${overLimit('The first product, or what comes before it,', MAX_RECORD_BYTES, 'bytes').message} ${fix}`,
      );
    nextLook *= 2;
  }
  parser.end();
  const place = look();
  if (place || isEmptyList(top)) return place;
  const [first = {}] = recordsOf(top);
  rules.onRows?.([Object.keys(first), Object.values(first)]);
  const keys = Object.keys(first).slice(0, 20).map(quoted).join(', ');
  throw new InputError(`No products with a name and a price were found${keys && ` among ${keys}`}. ${fix}`);
}

async function* readRecords(
  { text, createParser }: TreeFile,
  isRecordAt: (path: string[]) => boolean,
): AsyncGenerator<TreeRecord> {
  let [count, sinceProgress] = [0, 0];
  let isInRecord = false;
  const parser = createParser((path) => {
    sinceProgress = 0;
    return (isInRecord = isRecordAt(path));
  });
  for await (const chunk of text()) {
    sinceProgress += chunk.length;
    parser.write(chunk);
    const records = parser.take();
    if ((count += records.length) > MAX_ROWS) throw overLimit('The file', MAX_ROWS, 'rows');
    if (sinceProgress > MAX_RECORD_BYTES)
      throw overLimit(isInRecord ? `Record ${count + 1}` : 'A value', MAX_RECORD_BYTES, 'bytes');
    for (const record of records) yield record;
  }
  parser.end();
  yield* parser.take();
}

function isPath(path: string[], steps: string[]): boolean {
  return (
    path.length === steps.length &&
    steps.every((step, at) => step === '*' || step.toLowerCase() === path[at]?.toLowerCase())
  );
}

function recordSteps(recordsPath: string): string[] {
  return pathSteps(recordsPath.replaceAll('/', '.').replaceAll('[*]', ''));
}

async function* mappedRecords(file: TreeFile, recordsPath: string, isXml: boolean): AsyncGenerator<unknown> {
  const steps = recordSteps(recordsPath);
  let isFound = false;
  // An XML path may start at the root element or below it.
  for await (const { value } of readRecords(
    file,
    (path) => isPath(path, steps) || (isXml && steps.length > 1 && isPath(path, steps.slice(1))),
  )) {
    isFound = true;
    yield value;
  }
  if (!isFound)
    throw new InputError(
      `There are no records at ${quoted(recordsPath)}, which the ${settingName('mapping')} names.`,
    );
}

async function* foundRecords(
  file: TreeFile,
  { path, anyLastKey }: RecordPlace,
  rules: FeedRules,
): AsyncGenerator<unknown> {
  const isProduct = productTest(rules);
  const steps = anyLastKey ? [...path.slice(0, -1), '*'] : path;
  for await (const { key, value } of readRecords(file, (at) => isPath(at, steps)))
    if (!anyLastKey || key === path.at(-1) || (isRecord(value) && isProduct(value))) yield value;
}

export async function openTree(file: TreeFile, rules: FeedRules, format: 'JSON' | 'XML'): Promise<OpenFeed> {
  const recordsPath = rules.mapping?.records;
  if (recordsPath) {
    if (format === 'JSON' && !recordsPath.includes('*'))
      await checkRecordCount(file.text, recordSteps(recordsPath).length);
    const records = (): AsyncGenerator<unknown> => mappedRecords(file, recordsPath, format === 'XML');
    for await (const first of records())
      return recordFeed(format, isRecord(first) ? first : {}, records, rules);
  }
  const place = await locate(file, rules);
  if (!place) return recordFeed(format, {}, async function* () {}, rules);
  if (format === 'JSON') await checkRecordCount(file.text, place.path.length);
  return recordFeed(format, place.sample, () => foundRecords(file, place, rules), rules);
}
