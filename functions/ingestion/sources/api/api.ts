import type { ApiConfig } from '../../../merchants/config/api-source';
import { MINUTE, SECOND } from '../../../platform/clock';
import { InputError } from '../../../platform/errors';
import type { ApiContext } from '../../../stores/client';
import type { ReadRules } from '../../mapping/draft';
import { toEntries } from '../../mapping/to-entries';
import type { Lookup, LookupContext, ReadRequest, Source, SourceEvent } from '../source';
import { bigcommerce } from './bigcommerce';
import { custom } from './custom/custom';
import { magento } from './magento/magento';
import { checkCurrency, checkTaxIncluded, type Platform } from './platform';
import { salesforce } from './salesforce';
import { shopify } from './shopify/shopify';
import { woocommerce } from './woocommerce';

const SYNC_RETRIES = { attempts: 6, maxWaitMs: MINUTE };
const LOOKUP_RETRIES = { attempts: 2, maxWaitMs: SECOND };
/** A poll reaches back this far, for stores whose clock is behind or whose changes are slow to show. */
const POLL_OVERLAP_MS = 5 * MINUTE;
const MAX_PAGES = 100_000;

interface Position {
  row: number;
  pages: number;
  next?: unknown;
}

function openPlatform(config: ApiConfig, context: ApiContext, rules: ReadRules): Platform {
  switch (config.platform) {
    case 'shopify':
      return shopify(config, context);
    case 'woocommerce':
      return woocommerce(config, context);
    case 'bigcommerce':
      return bigcommerce(config, context);
    case 'magento':
      return magento(config, context);
    case 'salesforce':
      return salesforce(config, context);
    case 'custom':
      return custom(config, context, rules);
  }
}

function rulesFor(
  config: ApiConfig,
  { merchant: { currency, timeZone, tax }, clock }: LookupContext,
): ReadRules {
  const settings = config.platform === 'custom' ? config : { decimalSeparator: '.' as const };
  return { ...settings, currency, timeZone, tax, now: clock.now() };
}

function canPoll(config: ApiConfig): boolean {
  return config.platform === 'custom'
    ? config.changedSinceParameter !== undefined
    : config.platform !== 'salesforce';
}

async function checkShop(config: ApiConfig, { shop }: Platform, { merchant }: LookupContext): Promise<void> {
  if (config.platform === 'salesforce')
    checkTaxIncluded(config, merchant, "the site's taxation, gross or net, in Business Manager");
  if (config.platform === 'magento') {
    const hasTaxRates = Object.values(config.taxClasses ?? {}).some(Boolean);
    checkTaxIncluded(
      { ...config, hasTaxRates },
      merchant,
      'Catalog Prices under Sales, Tax in its configuration',
    );
  }
  if (!shop) return;
  const settings = await shop.get();
  checkCurrency(settings.currency, merchant);
  checkTaxIncluded(settings, merchant);
}

async function* readStore(
  config: ApiConfig,
  context: LookupContext,
  { watermark, cursor }: ReadRequest,
): AsyncGenerator<SourceEvent> {
  const rules = rulesFor(config, context);
  const platform = openPlatform(config, { ...context, retries: SYNC_RETRIES }, rules);
  const since = watermark === undefined ? undefined : Number(watermark) - POLL_OVERLAP_MS;
  if (cursor === undefined && canPoll(config)) yield { kind: 'watermark', watermark: String(rules.now) };
  platform.shop?.forget();
  await checkShop(config, platform, context);

  const position: Position = cursor === undefined ? { row: 0, pages: 0 } : (JSON.parse(cursor) as Position);
  const earlierIds = new Set<string>();
  for (;;) {
    const { drafts, next } = await platform.page(position.next, since);
    const ids: string[] = [];
    for await (const draft of drafts) {
      // Pages overlap when the list changes during a read.
      if (draft.id && earlierIds.has(draft.id)) continue;
      if (draft.id) ids.push(draft.id);
      const row = ++position.row;
      yield* toEntries(draft, rules).map((entry) => ({ ...entry, row }));
    }
    if (next === undefined) return;
    if (++position.pages >= MAX_PAGES)
      throw new InputError(`The store's list goes on past ${MAX_PAGES.toLocaleString('en')} pages.`);
    for (const id of ids) earlierIds.add(id);
    position.next = next;
    yield { kind: 'checkpoint', cursor: JSON.stringify(position) };
  }
}

export function apiSource(config: ApiConfig, context: LookupContext): Source {
  return {
    reads: canPoll(config) ? 'poll' : 'snapshot',
    read: (request) => readStore(config, context, request),
  };
}

export function apiLookup(config: ApiConfig, context: LookupContext): Lookup {
  const rules = rulesFor(config, context);
  const platform = openPlatform(config, { ...context, retries: LOOKUP_RETRIES }, rules);
  return {
    async entriesFor(ids) {
      const [drafts] = await Promise.all([platform.products(ids), checkShop(config, platform, context)]);
      return drafts.flatMap((draft) => toEntries(draft, rules));
    },
    ownersOf: platform.ownersOf,
  };
}
