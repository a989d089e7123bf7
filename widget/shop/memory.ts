import type { Basket, Screen, StoreInfo, Submitted } from './state';

const BASKET_LIFE_MS = 24 * 60 * 60_000;
const SCREENS_KEY = 'chatshop:screens';
const MAX_SCREENS = 50;

export interface SavedBasket {
  basket: Basket;
  savedAt: number;
}

/** What ChatGPT keeps for one widget. */
export interface Snapshot extends SavedBasket {
  screen: Screen;
}

type Area = 'localStorage' | 'sessionStorage';

// A sandbox may deny storage, and the shop then works without it.
function read(key: string, area: Area = 'localStorage'): unknown {
  try {
    return JSON.parse(window[area].getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

function write(key: string, value: unknown, area: Area = 'localStorage'): void {
  try {
    window[area].setItem(key, JSON.stringify(value));
  } catch {
    return;
  }
}

/** A host may give several shops one origin. */
const basketKey = ({ name, privacyPolicyUrl }: StoreInfo): string =>
  `chatshop:cart:${name}:${privacyPolicyUrl}`;

/** The newer of the shop's stored basket and this widget's own. */
export function readBasket(info: StoreInfo | undefined, snapshot?: Snapshot): SavedBasket | undefined {
  const stored = info && (read(basketKey(info)) as SavedBasket | null);
  const isUsable = stored && stored.savedAt > Math.max(snapshot?.savedAt ?? 0, Date.now() - BASKET_LIFE_MS);
  return isUsable ? stored : snapshot;
}

export const writeBasket = (info: StoreInfo, saved: SavedBasket): void => write(basketKey(info), saved);

const detailsKey = (info: StoreInfo): string => `${basketKey(info)}:details`;

/** Buyer details stay in this tab, and go when it closes. */
export const readSubmitted = (info: StoreInfo): Submitted | undefined =>
  (read(detailsKey(info), 'sessionStorage') as Submitted | null) ?? undefined;

export const writeSubmitted = (info: StoreInfo, submitted: Submitted): void =>
  write(detailsKey(info), submitted, 'sessionStorage');

const readScreens = (): [string, Screen][] => (read(SCREENS_KEY) as [string, Screen][] | null) ?? [];

export const readScreen = (viewId: string): Screen | undefined => new Map(readScreens()).get(viewId);

export function writeScreen(viewId: string, screen: Screen): void {
  const others = readScreens().filter(([id]) => id !== viewId);
  write(SCREENS_KEY, [[viewId, screen], ...others].slice(0, MAX_SCREENS));
}
