import { quoted, type ReadRules } from '../../../mapping/draft';
import { amountOf, sellingPrices } from './agreement';
import type { Page, Selection } from './html';
import type { Reading } from './schema-product';
import { STRUCK_OUT } from './shown-price';

const GST_RATES = [3, 5, 12, 18, 28, 40];
const ADVICE = 'Set "selectors.price", and "ignore" the part that is wrong.';

function amountsIn(elements: Selection, rules: ReadRules): Set<number | undefined> {
  const texts = elements.find('*').addBack().contents().toArray();
  const numbers = texts.flatMap((node) =>
    node.nodeType === 3 ? (node.data.match(/\d(?:[\d.,]*\d)?/g) ?? []) : [],
  );
  return new Set(numbers.map((number) => amountOf(number, rules)));
}

/** Some themes put the price before a sale, or before GST, in their structured data, and show shoppers another. */
export function statedPriceProblem(
  { offers: [offer, another] }: Reading,
  { $ }: Page,
  rules: ReadRules,
): string | undefined {
  const [price] = offer && !another ? sellingPrices(offer, rules) : [];
  const amount = amountOf(price, rules);
  if (price === undefined || amount === undefined) return undefined;
  const body = $('body').clone();
  body.find('script, style').remove();
  const struckOut = body.find(STRUCK_OUT).remove();
  const shown = amountsIn(body, rules);
  if (shown.has(amount)) return undefined;
  if (amountsIn(struckOut, rules).has(amount))
    return `The page shows its stated price, ${quoted(price)}, only struck out. ${ADVICE}`;

  const rates = rules.currency.toUpperCase() === 'INR' ? GST_RATES : [];
  const rate = rates.find((percent) =>
    [-1, 0, 1].some((paise) => shown.has(Math.round(amount * (1 + percent / 100)) + paise)),
  );
  return rate === undefined
    ? undefined
    : `The page shows its stated price, ${quoted(price)}, only with ${rate}% added. ${ADVICE}`;
}
