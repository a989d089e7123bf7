import type { PlatformConfig } from '../../../../merchants/config/api-source';
import { InputError } from '../../../../platform/errors';
import { sha256 } from '../../../../platform/hash';
import { isRecord, type PlainRecord } from '../../../../platform/json';
import type { Client, Query, Reply } from '../../../../stores/client';
import { quoted } from '../../../mapping/draft';
import { statusOf, textOf } from '../../../mapping/values';
import { checkNotCutShort, nextPosition, pageNumber, type PagePosition } from '../paging';
import { countOf, listAt, valueAt } from '../replies';

const USUAL_LISTS = ['products', 'items', 'data', 'results', 'records', 'data.products', 'data.items'];
const NEXT_LINK = /<([^>]*)>[^<]*?;\s*rel="?(?:[^";,]* )?next(?=[ ";,]|$)/i;

type Config = PlatformConfig<'custom'>;
type Paging<Kind> = Extract<Config['paging'], { kind: Kind }>;

export interface Cursor extends PagePosition {
  /** The first page's length. A server may allow less than its URL asks for. */
  pageSize?: number;
  /** The API's own cursor, or the next page's URL. */
  token?: string;
  /** A hash of the page before. */
  previous?: string;
}

export interface RecordPage {
  records: PlainRecord[];
  next?: Cursor;
}

/** The list in a reply that is one, or that keeps one under a usual name. */
export function usualList(json: unknown): PlainRecord[] | undefined {
  const list = [json, ...USUAL_LISTS.map((path) => valueAt(json, path))].find((value) =>
    Array.isArray(value),
  );
  return list?.filter(isRecord);
}

function recordsIn(json: unknown, path: string | undefined): PlainRecord[] {
  const records = path === undefined ? usualList(json) : listAt(json, path);
  if (!records)
    throw new InputError('The reply holds no list of products. Name its place as "records" in "mapping".');
  return records;
}

function pageQuery({ paging }: Config, cursor: Cursor): Query {
  if (paging.kind === 'offset') return { [paging.parameter]: cursor.offset };
  if (paging.kind === 'cursor') return { [paging.parameter]: cursor.token };
  if (paging.kind !== 'page') return {};
  return { [paging.parameter]: pageNumber(cursor, cursor.pageSize ?? 1) - 1 + paging.first };
}

function nextCounted(
  paging: Paging<'page' | 'offset'>,
  cursor: Cursor,
  json: unknown,
  records: PlainRecord[],
): RecordPage {
  const { totalPath, parameter } = paging;
  const total = totalPath === undefined ? undefined : countOf(valueAt(json, totalPath), totalPath);
  const previous = sha256(JSON.stringify(records));
  const isRepeat = previous === cursor.previous;
  const hasShrunk = total !== undefined && total < (cursor.total ?? 0);
  if (isRepeat && cursor.offset === cursor.pageSize) {
    const advice = `Check that it takes the parameter ${quoted(parameter)}; if it has only one page, set "totalPath".`;
    throw new InputError(`The API gave its first page twice. ${advice}`);
  }
  if ((records.length === 0 || isRepeat) && !hasShrunk) {
    checkNotCutShort({ records: [], total: total ?? 0 }, cursor.offset);
    return { records: [] };
  }
  const pageSize = cursor.pageSize ?? records.length;
  const step = paging.kind === 'page' ? pageSize : records.length || pageSize;
  const position = total === undefined ? { offset: cursor.offset + step } : nextPosition(cursor, step, total);
  return { records, next: position && { ...position, pageSize, previous: hasShrunk ? undefined : previous } };
}

function nextToken(paging: Paging<'cursor' | 'link'>, { json, headers }: Reply): string {
  if (paging.nextPath === undefined) return NEXT_LINK.exec(headers.get('link') ?? '')?.[1] ?? '';
  const value = valueAt(json, paging.nextPath);
  const token = value === false ? '' : textOf(value);
  if (paging.kind === 'link' || paging.hasMorePath === undefined) return token;
  const hasMore = statusOf(valueAt(json, paging.hasMorePath));
  if (hasMore === 'no') return '';
  if (token) return token;
  throw new InputError(
    `The API's reply has no cursor at ${quoted(paging.nextPath)}, and does not say that it is the last.`,
  );
}

/** Gives the function that reads one page of the list, in whichever way the API pages it. */
export function pageReader(
  config: Config,
  client: Client,
): (cursor: Cursor, filter: Query) => Promise<RecordPage> {
  const { paging, auth, mapping } = config;
  const tokensSeen = new Set<string>();

  /** A cursor is stored, so it must not hold a key that the API has echoed. */
  function linkTo(link: string, from: URL): string {
    if (!URL.canParse(link, from.href)) throw new InputError("The API's link to its next page is not a URL.");
    const url = new URL(link, from);
    if (auth.kind === 'key' && auth.in === 'query') url.searchParams.delete(auth.name);
    return url.href;
  }

  return async (cursor, filter) => {
    const link = paging.kind === 'link' ? cursor.token : undefined;
    const url = new URL(link ?? config.url);
    const reply = await client(url, { query: link ? {} : { ...filter, ...pageQuery(config, cursor) } });
    const records = recordsIn(reply.json, mapping?.records);
    if (paging.kind === 'none') return { records };
    if (paging.kind === 'page' || paging.kind === 'offset')
      return nextCounted(paging, cursor, reply.json, records);

    if (cursor.token !== undefined) tokensSeen.add(cursor.token);
    const given = nextToken(paging, reply);
    const token = given && paging.kind === 'link' ? linkTo(given, url) : given;
    // Some APIs end by giving the same cursor with nothing behind it.
    if (!token || (token === cursor.token && records.length === 0)) return { records };
    if (tokensSeen.has(token)) throw new InputError("The API's pages go round in a circle.");
    return { records, next: { offset: 0, token } };
  };
}
