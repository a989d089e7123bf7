// No list of column names is complete, so the columns left unread are checked by what each row holds in them.
import { settingName } from '../../merchants/config/mapping';
import { PLAIN_WORDINGS } from './column-names';
import type { Columns } from './columns';
import { quoted, type OfferDraft, type ReadRules } from './draft';
import { tieProblem } from './price-columns';
import type { ReadInto } from './row-stock';
import { namedRate, taxIncludedIn } from './row-tax';
import { quantityOf, roughAmount, statusOf, textOf } from './values';

interface Check {
  /** Takes the words of a header. */
  isFor(words: string, columns: Columns): boolean;
  /** Reads the cell if its meaning is plain, or else says what it may be. */
  read(
    text: string,
    draft: OfferDraft,
    words: string,
  ): 'price' | 'discount' | 'tax rate' | 'stock' | 'visibility' | 'choices' | undefined;
}

const TAX = /\b(?:tax|taxes|[cis]?gst|utgst|vat)\d?\b/;
const NOT_THE_SALES_TAX = /purchase|input|ship|deliver|import|tds|tcs|price|cost|old|previous/;
const PAYABLE =
  /\b(?:net|final|offer|sale|selling|special|deal|festive|pays?|payable|now|after|discounted|srp|asp|mop)\b/;
const NOT_AN_AMOUNT =
  /cost|purchase|buy|wholesale|dealer|trade|bulk|min|max|profit|margin|weight|wt|content|volume|qty|quantity|stock|unit|rank|date|days|percent|\b(?:id|code|no|count)\b/;
const PERCENT_OFF = /^(?:flat )?[1-9][\d.]* ?%(?: off)?$|^(?:flat )?(?:rs\.? ?|₹ ?)?[1-9]\d* off$/i;
/** Below this share of the price, a number is more likely a flag or a count than another price. */
const LEAST_SHARE = 0.2;

/** The fields that a check may set. */
const FOLLOWED = ['taxRatePercent', 'taxIncluded', 'inStock'] as const;

const isNonZero = (text: string): boolean => /^[\d.,]+ ?%?$/.test(text) && /[1-9]/.test(text);
const chargedAmount = ({ price, salePrice }: OfferDraft): number => roughAmount(salePrice || price);

const CHECKS: Check[] = [
  {
    isFor: (words) => TAX.test(words) && !NOT_THE_SALES_TAX.test(words),
    read(text, draft) {
      if (draft.taxRatePercent !== undefined) return undefined;
      if (TAX.test(text.toLowerCase().replace(/[\d_]/g, ' '))) draft.taxRatePercent = namedRate(text);
      else if (isNonZero(text) && text.endsWith('%')) return 'tax rate';
      return undefined;
    },
  },
  {
    isFor: (words) => TAX.test(words) && /rate|percent|slab/.test(words) && !NOT_THE_SALES_TAX.test(words),
    read: (text, draft) => (draft.taxRatePercent === undefined && isNonZero(text) ? 'tax rate' : undefined),
  },
  {
    isFor: (words) => /\bcess\b/.test(words),
    read: (text) => (isNonZero(text) ? 'tax rate' : undefined),
  },
  {
    // "Tax mode: Exclusive", "GST extra: Yes" or "Tax exempt: Yes".
    isFor: (words) =>
      (TAX.test(words) || /^(?:price|rate) (?:type|mode|basis)$/.test(words)) &&
      !/purchase|cost|input|ship|deliver/.test(words),
    read(text, draft, words) {
      const answer = /^\D+$/.test(text) ? taxIncludedIn(text) : undefined;
      if (answer === undefined) return undefined;
      if (!statusOf(text) || /\b(?:incl\w*|with)\b/.test(words)) draft.taxIncluded ??= answer;
      else if (/\b(?:excl\w*|extra|without)\b/.test(words)) draft.taxIncluded ??= !answer;
      else if (answer && /exempt|free/.test(words)) draft.taxRatePercent = 0;
      return undefined;
    },
  },
  {
    // A total that is the price plus its tax shows that the price is before tax.
    isFor: (words, { isPriceByName }) =>
      Boolean(isPriceByName) &&
      /^(?:total|gross|net|amount)\b/.test(words) &&
      !/weight|wt|stock|qty|quantity/.test(words),
    read(text, draft) {
      const [amount, price] = [roughAmount(text), chargedAmount(draft)];
      const tax = (price * (draft.taxRatePercent ?? 0)) / 100;
      if (tax > 0 && amount > price && Math.abs(amount - price - tax) <= 0.5) draft.taxIncluded ??= false;
      return undefined;
    },
  },
  {
    isFor: (words, { isPriceByName, known }) =>
      Boolean(isPriceByName) && !known && PAYABLE.test(words) && !NOT_AN_AMOUNT.test(words),
    read(text, draft) {
      const share = text.includes('%') ? 0 : roughAmount(text) / chargedAmount(draft);
      return !draft.salePrice && share >= LEAST_SHARE && share < 1 ? 'price' : undefined;
    },
  },
  {
    isFor: (words, { isBeforeDiscount, known }) =>
      Boolean(isBeforeDiscount) &&
      !known &&
      /^(?:offers?|sale|deal|scheme|promo\w*|off)(?: percent)?$/.test(words),
    read: (text, draft) => (!draft.salePrice && PERCENT_OFF.test(text) ? 'discount' : undefined),
  },
  {
    isFor: (words, { known }) =>
      !known &&
      /closing|availab|current|balance/.test(words) &&
      Boolean(PLAIN_WORDINGS.stockQuantity?.(words)),
    read: (text, { stockQuantity = 0 }) =>
      stockQuantity > 0 && quantityOf(text) === 0 ? 'stock' : undefined,
  },
  {
    isFor: (words, { isListPrice }) => Boolean(isListPrice) && /^(?:savings?|(?:you )?save)\b/.test(words),
    read: (text, draft) => (!draft.salePrice && isNonZero(text) ? 'discount' : undefined),
  },
  {
    isFor: (words, { places }) =>
      !places.stockQuantity && !places.inStock && /^(?:pcs|pieces|nos|count|left)$/.test(words),
    read: (text) => (quantityOf(text) === 0 ? 'stock' : undefined),
  },
  {
    isFor: (words) => /^(?:is )?sold$/.test(words),
    read: (text) => (/^\D+$/.test(text) && statusOf(text) === 'yes' ? 'stock' : undefined),
  },
  {
    isFor: (words) =>
      /^(?:show|display|sell|list|(?:on |in )?(?:web|website|site|shop|store|app))$/.test(words),
    read: (text) => (/^(?:no?|false|hide|hidden)$/i.test(text) ? 'visibility' : undefined),
  },
  {
    // A column for each size, or a list of choices with no name.
    isFor: (words, { known, places, unread }) =>
      !(known ?? places.variants ?? places.groupBy) &&
      (words === 'm' ? unread.some((other) => other.words === 'l') : /^(?:options|choices)$/.test(words)),
    read: (text, _draft, words) => (words === 'm' || /^[^{[]+[,;|/]/.test(text) ? 'choices' : undefined),
  },
  {
    // PrestaShop keeps the prices and stock of a product's combinations in another file.
    isFor: (words, { known }) =>
      known?.name === 'PrestaShop' &&
      /combination|default attribute|^attribute name|^impact on price/.test(words),
    read: (text) => (statusOf(text) === 'no' || Number(text) === 0 ? undefined : 'choices'),
  },
  {
    isFor: (words) => /^(?:remarks?|notes?|comments?|badge|label)$/.test(words),
    read(text, draft) {
      if (/^(?:\w+ly )?(?:out of stock|sold out|stock out|no stock|discontinued)\W*$/i.test(text))
        draft.inStock = false;
      return undefined;
    },
  },
];

/** Runs after the row's fields have been read. Undefined if no unread column could matter. */
export function unreadColumnsReader(columns: Columns, { onFollowed }: ReadRules): ReadInto | undefined {
  const { names, places, unread } = columns;
  const checks = CHECKS.flatMap((check) =>
    unread.flatMap(({ words }, at) => (words && check.isFor(words, columns) ? [{ check, at, words }] : [])),
  );
  if (checks.length === 0) return undefined;
  return (draft, cells) => {
    for (const { check, at, words } of checks) {
      const text = textOf(cells[at]);
      if (!text) continue;
      const before = FOLLOWED.map((field) => draft[field]);
      const doubt = check.read(text, draft, words);
      const followed = FOLLOWED.find((field, index) => draft[field] !== before[index]);
      if (followed) onFollowed?.(names[at] ?? '', followed);
      if (doubt === 'price') draft.skip ??= tieProblem([names[places.price?.[0] ?? -1], names[at]]);
      else if (doubt)
        draft.skip ??= `${quoted(text)} under ${quoted(names[at] ?? '')} may change its ${doubt}. Keep one column for that, or list this one under "ignore" in the ${settingName('mapping')}.`;
    }
  };
}
