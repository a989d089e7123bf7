import type { ToolData, ToolFailure, ToolInput, ToolMeta } from '../../functions/mcp/widget-contract';
import type { Bill } from '../../functions/pricing/bill';
import type { Host } from '../host/host';

export type Product = ToolData<'getProduct'>['product'];
export type Variant = Product['variants'][number];
export type ListedProduct = ToolData<'listProducts'>['products'][number];
export type Query = Omit<ToolInput<'listProducts'>, 'page'>;
export type Item = ToolInput<'quoteCart'>['items'][number];
export type Details = ToolInput<'submitBuyerDetails'>;
export type Quote = ToolData<'quoteCart'>;
export type StoreInfo = ToolData<'getStoreInfo'> & Partial<ToolMeta<'getStoreInfo'>>;
export type Order = Omit<ToolData<'getPaymentLinkStatus'>, 'nextStep'> & {
  bill?: Bill;
  /** `verifyPayment` has said success and captured. */
  verified?: boolean;
};

export type FieldName =
  | 'firstName'
  | 'lastName'
  | 'email'
  | 'phone'
  | 'country'
  | 'postalCode'
  | 'line1'
  | 'line2'
  | 'city'
  | 'state';
export type Draft = Partial<Record<FieldName, string>>;

export interface FormScreen {
  name: 'form';
  /** The ref to fill, when the model opened the form. */
  buyerRef?: string;
  reason?: string;
  /** The model has the cart, so the form leads back to the chat. */
  handBack?: boolean;
}

export type Screen =
  | { name: 'waiting' | 'catalog' | 'cart' | 'saved' | 'about' }
  | { name: 'product'; productId: string }
  | { name: 'order'; invoiceNumber: string }
  | { name: 'failure'; failure: ToolFailure }
  | FormScreen;

/** The purchase under way, which every widget of one shop shares. It is saved, so it holds no buyer details. */
export interface Basket {
  items: Item[];
  optionId?: string;
  /** A filled ref. */
  buyerRef?: string;
  /** The idempotency key of this purchase attempt, and the arguments that it goes with. */
  attempt?: { key: string; request: string };
  /** The order whose link may still be paid. */
  invoiceNumber?: string;
}

export interface Listing {
  query: Query;
  products: ListedProduct[];
  /** Absent after the last page. */
  nextPage?: number;
  correctedQuery?: string;
  suggestedCategories?: string[];
  loading?: 'first' | 'more';
  failure?: ToolFailure;
}

export interface Pricing {
  /** The cart, ref and delivery option that were priced. */
  request: string;
  quote?: Quote;
  failure?: ToolFailure;
}

export interface State {
  screen: Screen;
  previous?: Screen;
  /** One line for the buyer, which lasts until they leave the screen. */
  notice?: string;
  basket: Basket;
  /** The saved basket has been looked for. */
  ready?: boolean;
  /** The buyer has tapped or typed in this widget. */
  touched?: boolean;
  info?: StoreInfo;
  infoFailure?: ToolFailure;
  products: Map<string, Product>;
  listing?: Listing;
  pricing?: Pricing;
  order?: Order;
  /** When the buyer was last sent to the pay page from this widget. */
  sentToPayAt?: number;
  /** A link that the host would not open. */
  blockedUrl?: string;
  /** What the buyer typed, and what was stored under a ref. These two live in memory only. */
  draft: Draft;
  submitted?: Details;
  locale?: string;
  fullscreen?: boolean;
  /** The grid is wanted, which holds even where the host has no full screen. */
  expanded?: boolean;
}

export interface Shop {
  host: Host;
  state: State;
  set(change: Partial<State>): void;
}

export const currencyOf = ({ info }: State): string => info?.capabilities.currency ?? 'INR';

export function go(shop: Shop, screen: Screen, notice?: string): void {
  shop.set({ screen, notice, previous: shop.state.screen, blockedUrl: undefined });
}

export function changeBasket(shop: Shop, change: Partial<Basket>): void {
  shop.set({ basket: { ...shop.state.basket, ...change } });
}

export async function openLink(shop: Shop, url: string): Promise<void> {
  shop.set({ blockedUrl: (await shop.host.openLink(url)) ? undefined : url });
}

export async function loadInfo(shop: Shop): Promise<void> {
  const { data, meta, failure } = await shop.host.call('getStoreInfo', {});
  shop.set({ info: data && { ...data, postalPrefixes: meta?.postalPrefixes }, infoFailure: failure });
}
