import type { PlatformConfig } from '../../../../merchants/config/api-source';
import { requireSecret } from '../../../../merchants/config/secret-fields';
import { isoTime } from '../../../../platform/clock';
import { collect } from '../../../../platform/collections';
import { InputError } from '../../../../platform/errors';
import { bearer } from '../../../../platform/http-client';
import { isRecord, type PlainRecord } from '../../../../platform/json';
import { basicAuth, grantToken, queryAuth, tokenAuth } from '../../../../stores/auth';
import { type ApiContext, type Auth, createClient, type Query } from '../../../../stores/client';
import { type ProductDraft, quoted, type ReadRules } from '../../../mapping/draft';
import { recordDrafts } from '../../../mapping/record-drafts';
import { recordMapper } from '../../../mapping/row-mapper';
import { toEntries } from '../../../mapping/to-entries';
import { recordsOf } from '../../../mapping/values';
import { START } from '../paging';
import { gather, NO_ROW, type Platform } from '../platform';
import { valueAt } from '../replies';
import { type Cursor, pageReader, type RecordPage, usualList } from './pages';

const GONE = [404, 410];

function authFor({ auth }: PlatformConfig<'custom'>, context: ApiContext): Auth | undefined {
  const secret = (field: string): string => requireSecret(context.secrets, field);
  switch (auth.kind) {
    case 'none':
      return undefined;
    case 'basic':
      return basicAuth(secret('username'), secret('password'));
    case 'bearer':
      return { sign: () => bearer(secret('token')) };
    case 'key': {
      const key = { [auth.name]: secret('token') };
      return auth.in === 'query' ? queryAuth(key) : { sign: () => key };
    }
    case 'oauth': {
      const fields = { scope: auth.scope, audience: auth.audience };
      return tokenAuth(context, () => grantToken(context, { ...auth, fields }));
    }
  }
}

export function custom(
  config: PlatformConfig<'custom'>,
  context: ApiContext,
  rules: ReadRules,
): Platform<Cursor> {
  const { productUrl = '', productPath, changedSinceParameter } = config;
  const auth = authFor(config, context);
  const readPage = pageReader(config, createClient(context, { url: config.url, auth }));
  const mapRecord = recordMapper(rules);
  const isSold = (draft?: ProductDraft): boolean =>
    draft !== undefined && toEntries(draft, rules)[0]?.kind === 'product';

  /** Undefined if the API says that it has no such product. */
  async function readProduct(id: string): Promise<ProductDraft | undefined> {
    const url = productUrl.replaceAll('{id}', encodeURIComponent(id));
    const { status, json } = await createClient(context, { url, auth })(new URL(url), { allow: GONE });
    if (GONE.includes(status)) return undefined;
    const places = productPath
      ? [valueAt(json, productPath)]
      : [json, valueAt(json, 'product'), valueAt(json, 'data')];
    const list = productPath ? places.find((place) => Array.isArray(place)) : usualList(json);
    for (const records of [...places.filter(isRecord), list].map(recordsOf)) {
      const draft = (await collect(recordDrafts(records, rules))).find((each) => each.id === id);
      if (draft && (draft.name || draft.deleted)) return draft;
    }
    if (list?.length === 0) return undefined;
    throw new InputError(
      `The reply from "productUrl" does not hold the product ${quoted(id)}. Check "productPath".`,
    );
  }

  /** A wrong or broken `productUrl` finds nothing to sell, which must not read as every product's deletion. */
  async function checkProductUrl({ records }: RecordPage): Promise<void> {
    const id = (await collect(recordDrafts(records, rules))).find(isSold)?.id;
    if (id === undefined || isSold(await readProduct(id))) return;
    throw new InputError(`"productUrl" does not give the product ${quoted(id)} as the list does.`);
  }

  async function* restOfList(first: RecordPage, filter: Query): AsyncGenerator<PlainRecord> {
    yield* first.records;
    for (let { next } = first; next;) {
      const page = await readPage(next, filter);
      yield* page.records;
      next = page.next;
    }
  }

  return {
    async page(cursor, since) {
      const filter =
        changedSinceParameter && since !== undefined ? { [changedSinceParameter]: isoTime(since) } : {};
      const page = await readPage(cursor ?? START, filter);
      if (productUrl && !cursor && since === undefined) await checkProductUrl(page);

      const groups = page.records.map((record) => mapRecord(record, NO_ROW).group);
      if (changedSinceParameter && groups.some(Boolean)) {
        throw new InputError(
          'The API lists variants as records of their own, so a list of changes would hold only part of a product. ' +
            'Remove "changedSinceParameter".',
        );
      }
      // The records of one product may lie on any page, so such a list is read in one go.
      if (groups.some((group) => group !== undefined))
        return { drafts: recordDrafts(restOfList(page, filter), rules) };
      return { drafts: recordDrafts(page.records, rules), next: page.next };
    },

    async products(ids) {
      const drafts = await gather(ids, async (id) => (await readProduct(id)) ?? []);
      if (!drafts.some(isSold)) await checkProductUrl(await readPage(START, {}));
      return drafts;
    },
  };
}
