import { isRecord, type PlainRecord } from '../../platform/json';
import type { PriceValue } from './draft';
import { separatorShown } from './price';

/** Where an object keeps its main value: XML text beside attributes, `{name: "Tea"}`, `{src: "…"}`. */
const VALUE_KEYS = ['#text', 'name', 'title', 'src', 'url', 'href', 'value', 'label', 'plain', 'html'];

/** Beside such a key, as in `{amount: 1999, divisor: 100}`, the amount is not the price as it stands. */
const SCALE_KEY = /divisor|scale|precision|decimal|fraction|exponent|minor|offset/i;

/** As spreadsheets and ledgers write it: -3, '-3, −3, (3), (-)3 or 3-. */
export const NEGATIVE = /^'?[-−–]\d|^\(-\) ?\d|^\([\d.,]+\)$|^\d[\d.,]*-$/;
const QUANTITY =
  /^(?:'|only |> ?)?([1-9]\d{0,2}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3}|\d+)(?:[.,]\d+)?\+?(?: ?(?!sold|booked|reserved|damaged|days?$|weeks?$)[a-z.]+)?(?: in stock| left| available)?$/i;

/** The name on a spreadsheet's row of sums. */
export const TOTAL = /^(?:grand |sub-? ?)?total:?$/i;

/** What spreadsheets and database dumps write for nothing. */
const NOTHING = /^(?:[-–—]|null|n\/?a|none|nan|\\N|0000-00-00.*)$/i;

export function unlessNothing<Value extends string | number>(value: Value): Value | '' {
  return typeof value === 'string' && value !== '' && NOTHING.test(value) ? '' : value;
}

/** A value as a list: XML gives one repeated element as itself, and several as an array. */
export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null || value === '' ? [] : [value];
}

export function recordsOf(value: unknown): PlainRecord[] {
  return listOf(value).filter(isRecord);
}

/** Trimmed text; "" for nothing. A list gives its first item. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (value === undefined || value === null) return '';
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'Invalid date' : value.toISOString();
  if (Array.isArray(value)) return textOf(value[0]);
  if (!isRecord(value)) return String(value);
  const key = VALUE_KEYS.find((name) => name in value);
  return key === undefined ? '' : textOf(value[key]);
}

/** Several prices in one field stay together, to be refused: picking one would be a guess. */
export function priceOf(value: unknown): PriceValue {
  if (typeof value === 'number') return value;
  if (Array.isArray(value)) return value.length === 1 ? priceOf(value[0]) : value.map(priceOf).join(' | ');
  if (!isRecord(value)) return textOf(value);
  const amount = value['#text'] ?? value.amount ?? value.value;
  const isScaled = Object.keys(value).some((key) => SCALE_KEY.test(key));
  return amount === undefined || isScaled ? `{${Object.keys(value).join(', ')}}` : priceOf(amount);
}

/** Good enough to compare two prices, never to sell at. NaN for anything but an amount. */
export function roughAmount(value: unknown): number {
  const digits = /^\D{0,5}?(\d[\d.,]*)\D{0,5}$/.exec(String(priceOf(value)))?.[1];
  return Number(digits?.replace(/[.,](?=\d{3}(?!\d)|\d\d,)/g, '').replace(',', '.'));
}

/** For an API whose decimal text always has a point, whatever the merchant's files use. */
export function exactPriceOf(value: unknown): PriceValue {
  const price = priceOf(value);
  return typeof price === 'string' && /^\d{1,11}(?:\.\d{1,8})?$/.test(price) ? Number(price) : price;
}

/** A stock count such as 12, "1,200", "100.0000", "'-3" or "12 pcs". `price` is the one in the same row. */
export function quantityOf(value: unknown, price?: PriceValue): number | undefined {
  if (typeof value === 'number') return value;
  const text = textOf(value);
  if (/^\d*$/.test(text)) return text ? Number(text) : undefined;
  if (NEGATIVE.test(text)) return 0;
  // "1.200" is 1200 only beside a price with a decimal comma. Otherwise the lower count is the safe one.
  const isGrouped = /^\d{1,3}(?:\.\d{3})+$/.test(text) && separatorShown(String(price)) === ',';
  const whole = isGrouped ? text : QUANTITY.exec(text)?.[1];
  return whole === undefined ? undefined : Number(whole.replace(/\D/g, ''));
}

/** A parser's strings are slices that keep its whole buffer alive. Whatever is kept for long needs a copy. */
export function detached(text: string): string {
  return text.length < 13 ? text : Buffer.from(text).toString();
}

/** Letter case, accents, spaces and punctuation do not count in a column name or a status word. */
export function nameKey(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function wordSet(words: string): Set<string> {
  return new Set(words.split(',').map(nameKey));
}

const YES = wordSet(
  '1,true,t,yes,y,on,ja,oui,si,sim,wahr,vrai,verdadero,हाँ,हां,haan,होय,आहे,उपलब्ध,active,enabled,published,publish,live,visible,' +
    'public,online,approved,in stock,available,limited,limited stock,limited availability,low stock,few left,' +
    'unlimited,infinite,untracked,not tracked,plenty,ready,ready stock,listed,shown,show,enable,online only,for sale,auf lager,lieferbar,verfügbar,en stock,disponible,op voorraad,em estoque',
);
const BACK_ORDER = wordSet(
  'backorder,on backorder,backordered,preorder,presale,available for order,made to order',
);
const SOLD_OUT = wordSet(
  'out of stock,stock out,finished,out,oos,sold out,sold,no stock,not in stock,nil,none,unavailable,not available,discontinued,' +
    'संपला,संपले,खत्म,in store only,coming soon,ausverkauft,nicht lieferbar,nicht auf lager,épuisé,rupture de stock,agotado,esgotado',
);
const NO = wordSet(
  '0,false,f,no,n,off,nein,non,não,nee,falsch,faux,falso,नहीं,nahi,inactive,disabled,draft,unpublished,archived,' +
    'disable,hidden,private,pending,pending review,staging,unlisted,offline,deleted,trash,not published,not active,' +
    'not visible,not live,not for sale,not listed,delisted,paused,on hold,blocked,suspended,suppressed,incomplete,' +
    'expired,retired,removed,withdrawn,rejected,deactivated,inactivated,obsolete,closed,stopped,hide',
);

export type Status = 'yes' | 'no' | 'back-order' | 'sold-out';

/** Undefined for a blank or an unknown word. */
export function statusOf(value: unknown): Status | undefined {
  const text = textOf(value);
  if (text === '') return undefined;
  if (NEGATIVE.test(text) || /^[✗✘❌]/u.test(text)) return 'no';
  if (/^[✓✔✅]/u.test(text)) return 'yes';
  const lower = text.toLowerCase();
  const key = /^[a-z\d]+$/.test(lower)
    ? lower
    : nameKey(lower.replace(/^https?:\/\/schema\.org\/|^(?:temporarily|currently|presently) |[.,]0+$/, ''));
  if (YES.has(key)) return 'yes';
  if (NO.has(key)) return 'no';
  return BACK_ORDER.has(key) ? 'back-order' : SOLD_OUT.has(key) ? 'sold-out' : undefined;
}

/** "A > B > C" as its parts. */
export function categoryPathOf(text: string): string[] {
  return text ? text.split(/>|&gt;|[›»]/).map((part) => part.trim()) : [];
}

/** The first of "a.jpg, b.jpg". A comma inside one URL is kept. */
export function firstUrl(text: string): string {
  return textOf(text.split(/[,;](?=https?:\/\/|\s)|\s(?=https?:\/\/)|[|\n]/, 1));
}

/** Of a product's several categories, the first of the most specific. */
export function deepest(paths: string[][]): string[] {
  return paths.reduce((best, path) => (path.length > best.length ? path : best), []);
}
