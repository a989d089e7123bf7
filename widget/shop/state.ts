import type { Draft } from '../../functions/buyers/form-fields';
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
export type Checkout = ToolData<'getCheckout'>;
export type StoreInfo = ToolData<'getStoreInfo'> & Partial<ToolMeta<'getStoreInfo'>>;
export type Tracking = ToolData<'getOrder'>;
export type Order = Omit<ToolData<'getPaymentLinkStatus'>, 'nextStep'> &
  Pick<Checkout, 'paidTwice' | 'paidToEarlierAddress'> & {
    /** Once it is paid. */
    tracking?: Tracking;
    bill?: Bill;
    /** `verifyPayment` has said success and captured. */
    verified?: boolean;
  };

/** The form as it was when the server stored it under this ref. */
export type Submitted = Draft & { buyerRef: string };

export interface FormScreen {
  name: 'form';
  /** The ref to fill, when the model opened the form. */
  buyerRef?: string;
  reason?: string;
  /** The model has the cart, so the form leads back to the chat. */
  handBack?: boolean;
}

export interface OrderIds {
  invoiceNumber: string;
  checkoutId?: string;
}

export interface OrderScreen extends OrderIds {
  name: 'order';
  /** This widget's own result made the link. */
  isOwn?: boolean;
  /** It was paid while the buyer was changing their details. */
  wasEditing?: boolean;
  /** A cart from the model that repeats this paid order, which the buyer must ask for again. */
  repeated?: Item[];
}

export interface ProductScreen {
  name: 'product';
  productId: string;
  /** A value for each option, such as size and colour. */
  chosen?: string[];
}

export type Screen =
  | { name: 'waiting' | 'catalog' | 'cart' | 'saved' | 'about' | 'find' }
  | { name: 'failure'; failure: ToolFailure }
  | ProductScreen
  | OrderScreen
  | FormScreen;

export interface Cart {
  items: Item[];
  optionId?: string;
  discountCode?: string;
}

/** This browser's copy of the server's checkout. It reaches the host's state, so it holds no buyer details. */
export interface Basket extends Cart {
  checkoutId?: string;
  /** The cart has changes that the server lacks. */
  unsaved?: boolean;
  /** When the checkout last changed, by the server's clock. */
  changedAt?: number;
  /** A filled ref. */
  buyerRef?: string;
  /** A ref that the server would not quote with. */
  refusedRef?: string;
  /** The idempotency key of a request for a link that has had no answer, and its arguments. */
  attempt?: { key: string; request: string };
  /** The order whose link may still be paid. */
  invoiceNumber?: string;
  /** The latest link made here, and the ref that its order ships to. */
  linked?: { invoiceNumber: string; buyerRef?: string };
  lastPaid?: OrderIds;
  /** What `lastPaid` bought, until the buyer starts another cart. */
  paidItems?: Item[];
}

export interface Listing extends Pick<
  ToolData<'listProducts'>,
  'products' | 'correctedQuery' | 'suggestedCategories' | 'budget' | 'emptiedBy'
> {
  query: Query;
  /** Absent after the last page. */
  nextPage?: number;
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
  /** The list or product that the cart leads back to. */
  browsed?: Screen;
  /** One line for the buyer, which lasts until they leave the screen. */
  notice?: string;
  basket: Basket;
  /** The server's last word on the basket's checkout. */
  checkout?: Checkout;
  /** The host names no conversation, so only a checkout's id can find it. */
  hasNoConversation?: boolean;
  /** The saved basket and the checkout have been looked for. */
  ready?: boolean;
  /** The buyer has tapped or typed in this widget. */
  touched?: boolean;
  /** This widget has seen a cart paid, which the model may not know. */
  sawPayment?: boolean;
  info?: StoreInfo;
  infoFailure?: ToolFailure;
  products: Map<string, Product>;
  listing?: Listing;
  pricing?: Pricing;
  refusedCode?: { code: string; message: string };
  order?: Order;
  /** When the buyer was last sent to the pay page from this widget. */
  sentToPayAt?: number;
  /** A link that the host would not open. */
  blockedUrl?: string;
  /** The host may not open links or call tools, so the form offers the checkout page. */
  isHostLimited?: boolean;
  /** The checkout page of the cart as the server last had it. */
  pageUrl?: string;
  /** What the buyer has typed. Neither this nor `submitted` reaches the host's state. */
  draft: Draft;
  submitted?: Submitted;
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

export const isEqual = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export function go(shop: Shop, screen: Screen, notice?: string): void {
  const { screen: previous, browsed } = shop.state;
  const wasBrowsing = previous.name === 'catalog' || previous.name === 'product';
  shop.set({ screen, notice, previous, browsed: wasBrowsing ? previous : browsed, blockedUrl: undefined });
}

export function changeBasket(shop: Shop, change: Partial<Basket>): void {
  shop.set({ basket: { ...shop.state.basket, ...change } });
}

/** For the buyer's own changes, which are then saved on the server. */
export function changeCart(shop: Shop, change: Partial<Cart>): void {
  changeBasket(shop, { ...change, unsaved: true, paidItems: undefined });
}

export async function openLink(shop: Shop, url: string): Promise<void> {
  shop.set(
    (await shop.host.openLink(url)) ? { blockedUrl: undefined } : { blockedUrl: url, isHostLimited: true },
  );
}

export async function loadInfo(shop: Shop): Promise<void> {
  const { data, meta, failure } = await shop.host.call('getStoreInfo', {});
  shop.set({ info: data && { ...meta, ...data }, infoFailure: failure });
}
