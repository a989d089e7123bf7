import { applyAppearance } from '../host/appearance';
import type { HostContext, News, ToolResult } from '../host/channel';
import { connectHost } from '../host/host';
import { syncCheckout } from './checkout';
import { rememberProducts } from './listing';
import {
  readBasket,
  readScreen,
  readSubmitted,
  type Snapshot,
  writeBasket,
  writeScreen,
  writeSubmitted,
} from './memory';
import { openCheckout } from './model-cart';
import { describeForModel } from './model-context';
import { openingFor } from './opening';
import { RETURN_EVENTS } from './polling';
import { isEqual, loadInfo, type Screen, type Shop, type State } from './state';

const RESULT_PATIENCE_MS = 45_000;
/** Lets a run of taps end first, since each save spends the caller's quota of writes. */
const SAVE_DELAY_MS = 800;
/** One return raises several events. */
const RETURN_DELAY_MS = 50;
/** A tap after this long counts as a return, since moving from one widget to another may raise no event. */
const AWAY_MS = 3000;

/** A widget shows one result, which may come again with more `_meta`. Any other is an echo of its own calls. */
const isRepeat = (first: ToolResult, next: ToolResult): boolean =>
  isEqual(first.structuredContent, next.structuredContent);

function watchForChange(): (value: unknown) => boolean {
  let last = '';
  return (value) => {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}

/** Connects to the host, and calls `onChange` with the shop whenever there is something new to draw. */
export function startShop(onChange: (shop: Shop) => void): void {
  let input: News['input'];
  let result: ToolResult | undefined;
  let viewId: string | undefined;
  /** Where the buyer was, if this result has been shown before. */
  let resumed: Screen | undefined;
  let savedAt = 0;
  let syncTimer: number | undefined;
  let tappedAt = 0;
  const isNewBasket = watchForChange();
  const isNewCall = watchForChange();
  const isNewToHost = watchForChange();

  const shop: Shop = {
    host: connectHost(hear),
    state: { screen: { name: 'waiting' }, basket: { items: [] }, products: new Map(), draft: {} },
    set(change) {
      shop.state = { ...shop.state, ...change };
      if (shop.state.ready) save(change);
      onChange(shop);
    },
  };

  function syncIn(delayMs: number): void {
    clearTimeout(syncTimer);
    syncTimer = window.setTimeout(() => void syncCheckout(shop), delayMs);
  }

  function save(change: Partial<State>): void {
    const { basket, screen, info, touched, sawPayment } = shop.state;
    if (isNewBasket(basket)) {
      savedAt = Date.now();
      if (info) writeBasket(info, { basket, savedAt });
      if (basket.unsaved && touched) syncIn(SAVE_DELAY_MS);
    }
    if (info && change.submitted) writeSubmitted(info, change.submitted);
    if (viewId && (change.screen || change.ready)) writeScreen(viewId, screen);
    // An old widget that scrolls into view has nothing to tell the model, unless it finds the cart paid.
    if (!touched && !sawPayment) return;
    const news = [describeForModel(shop.state), { basket, screen, savedAt } satisfies Snapshot] as const;
    if (isNewToHost(news)) shop.host.share(...news);
  }

  function restore(snapshot?: Snapshot): void {
    const { info, draft, basket: before } = shop.state;
    const saved = readBasket(info, snapshot);
    const basket = saved?.basket ?? before;
    const submitted = (info && readSubmitted(info)) ?? shop.state.submitted;
    savedAt = saved?.savedAt ?? savedAt;
    isNewBasket(basket);
    shop.state = { ...shop.state, basket, submitted, draft: { ...submitted, ...draft } };
  }

  async function open(current: ToolResult): Promise<void> {
    const { decided, products = [], ...opening } = openingFor(current, input);
    const snapshot = shop.host.sharedSnapshot() as Snapshot | undefined;
    const id = (current._meta?.viewId ?? current.structuredContent?.merchantTransactionId) as typeof viewId;
    resumed ??= snapshot?.screen ?? (id && id !== viewId ? readScreen(id) : undefined);
    viewId = id;
    rememberProducts(shop, products);
    shop.set({ ...opening, ...(resumed && { screen: resumed, notice: undefined, pricing: undefined }) });

    if (!shop.state.info) await loadInfo(shop);
    restore(snapshot);
    await openCheckout(shop, resumed ? undefined : decided, resumed ? {} : (current._meta ?? {}));
    const { screen, basket } = shop.state;
    // A form whose cart has been paid has nothing to lead to.
    const isSpentForm = screen.name === 'form' && !screen.handBack && basket.items.length === 0;
    shop.set({ ready: true, ...(isSpentForm && { screen: { name: 'cart' } }) });
  }

  function adopt(context: HostContext): void {
    applyAppearance(context);
    const { locale = shop.state.locale, displayMode } = context;
    const fullscreen = displayMode ? displayMode === 'fullscreen' : shop.state.fullscreen;
    shop.set({ locale, fullscreen, ...(shop.state.fullscreen && !fullscreen && { expanded: false }) });
  }

  function hear(news: News): void {
    if (news.context) adopt(news.context);
    if (news.isHostLimited) shop.set({ isHostLimited: true });
    input = news.input ?? input;
    if (news.result && (!result || isRepeat(result, news.result))) {
      result = { ...news.result, _meta: { ...result?._meta, ...news.result._meta } };
    }
    if (!result || (shop.state.touched && shop.state.screen.name !== 'waiting')) return;
    if (isNewCall([input, result._meta?.viewId])) void open(result);
  }

  addEventListener('storage', () => {
    if (!shop.state.ready) return;
    restore();
    shop.set({});
  });
  for (const type of RETURN_EVENTS) {
    addEventListener(type, () => shop.state.ready && !document.hidden && syncIn(RETURN_DELAY_MS));
  }
  addEventListener(
    'click',
    () => {
      if (shop.state.ready && Date.now() - tappedAt > AWAY_MS) syncIn(RETURN_DELAY_MS);
      tappedAt = Date.now();
    },
    true,
  );
  addEventListener('keydown', ({ key }) => {
    if (key === 'Escape' && shop.state.fullscreen) shop.host.requestMode('inline');
  });
  for (const type of ['click', 'input']) {
    addEventListener(type, () => (shop.state = { ...shop.state, touched: true }), true);
  }
  // The buyer can still shop under a host that never sends the result.
  setTimeout(() => result ?? void open({ structuredContent: {} }), RESULT_PATIENCE_MS);
  onChange(shop);
}
