import type { Sale } from '../../catalog/product';
import { currencyStyle, isSignOf } from './currency-signs';
import { readSaleTime } from './dates';
import { isProblem, quoted, type OfferDraft, type Problem, type ReadRules } from './draft';
import { readPrice } from './price';
import { NEGATIVE } from './values';

function readRegularPrice(
  { price = '', surcharge, priceUnit }: OfferDraft,
  rules: ReadRules,
): number | Problem {
  const base = readPrice(price, rules, priceUnit);
  if (isProblem(base)) return { problem: `The price ${base.problem}.` };
  if (!surcharge) return base;
  const size =
    typeof surcharge === 'number' ? Math.abs(surcharge) : surcharge.replace(/^'?[-−–+(]|[-)]$/g, '');
  const extra = readPrice(size, rules, priceUnit);
  if (isProblem(extra)) return { problem: `The surcharge ${extra.problem}.` };
  return Math.max(0, NEGATIVE.test(String(surcharge)) ? base - extra : base + extra);
}

/** Zero if there is no sale. */
function readSalePrice(
  { salePrice, discount, priceUnit }: OfferDraft,
  regularPrice: number,
  rules: ReadRules,
): number | Problem {
  if (salePrice) {
    const price = readPrice(salePrice, rules, priceUnit);
    return isProblem(price) ? { problem: `The sale price ${price.problem}.` } : price;
  }
  if (!discount) return 0;
  const off = discount.isPercent
    ? (regularPrice * Number(String(discount.value).replace(',', '.').replace('%', ''))) / 100
    : readPrice(discount.value, rules, priceUnit);
  if (isProblem(off)) return { problem: `The discount ${off.problem}.` };
  const price = Math.round(regularPrice - off);
  return off >= 0 && price > 0
    ? price
    : { problem: `The discount ${quoted(discount.value)} is not a part of the price.` };
}

function readSale(draft: OfferDraft, regularPrice: number, rules: ReadRules): Sale | Problem | undefined {
  const price = readSalePrice(draft, regularPrice, rules);
  if (isProblem(price)) return price;
  if (price === 0 || price >= regularPrice) return undefined;
  const startsAt = draft.saleStartsAt ? readSaleTime(draft.saleStartsAt, 'start', rules) : undefined;
  if (isProblem(startsAt)) return { problem: `The sale's start ${startsAt.problem}.` };
  const endsAt = draft.saleEndsAt ? readSaleTime(draft.saleEndsAt, 'end', rules) : undefined;
  if (isProblem(endsAt)) return { problem: `The sale's end ${endsAt.problem}.` };
  return { price, ...(startsAt !== undefined && { startsAt }), ...(endsAt !== undefined && { endsAt }) };
}

/** Adds or takes out the tax where the source and the shop differ on whether prices include it. */
function asTheShopStates(
  price: number,
  { taxIncluded, taxRatePercent }: OfferDraft,
  { tax }: ReadRules,
): number {
  if (!tax || taxIncluded === undefined || taxIncluded === tax.pricesIncludeTax) return price;
  const withTax = 100 + (taxRatePercent ?? tax.defaultRatePercent);
  return Math.round(taxIncluded ? (price * 100) / withTax : (price * withTax) / 100);
}

/** The regular price and any sale, in minor units. */
export function readOfferPrices(
  draft: OfferDraft,
  rules: ReadRules,
): { price: number; sale?: Sale } | Problem {
  if (draft.price === undefined || draft.price === '') return { problem: 'It has no price.' };
  const style = currencyStyle(rules.currency);
  if (draft.currency && !isSignOf(style, draft.currency))
    return {
      problem: `It is priced in ${quoted(draft.currency)}, not in the shop's currency, ${style.code}.`,
    };
  const price = readRegularPrice(draft, rules);
  if (isProblem(price)) return price;
  if (price === 0) return { problem: 'Its price is zero.' };
  const sale = readSale(draft, price, rules);
  if (isProblem(sale)) return sale;
  if (sale) sale.price = asTheShopStates(sale.price, draft, rules);
  return { price: asTheShopStates(price, draft, rules), sale };
}
