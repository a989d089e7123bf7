// A note in brackets can change what a column means, as in "Price (P)" or "Stock (dozens)".
import { settingName } from '../../merchants/config/mapping';
import type { Field } from './column-names';
import { currencyStyle, isSignOf } from './currency-signs';
import { quoted } from './draft';
import { BRACKETS, readColumnName } from './header-notes';
import type { Paths } from './paths';

const MEASURE = 'kgs?|gm?s?|grams?|ml|l|ltrs?|lit(?:re|er)s?|mtrs?|met(?:re|er)s?';
/** "Per box" or "/100 g", but not "per 100". */
const PER_UNIT = new RegExp(`(?:\\bper |/ ?)(?:\\d+ ?(?:${MEASURE})\\b|(?!hundred|thousand)[a-z. ]+$)`, 'i');
const PRICE_NOTE = new RegExp(
  `^(?:optional|sales?|selling|retail|online|mrp|new|current|final|offer|20\\d\\d|\\d*(?:${MEASURE}))?$`,
);
/** What may be left of a note once its currency, its tax wording and words such as "in" are taken out. */
const KNOWN_NOTES: Partial<Record<Field, RegExp>> = {
  price: PRICE_NOTE,
  salePrice: PRICE_NOTE,
  stockQuantity: new RegExp(
    `^(?:optional|nos?|numbers?|pieces|packs|packets|pkts?|pairs|bottles|qty|quantity|count|total|available|current|closing|hand|onhand|online|yn|yesno|${MEASURE})?$`,
  ),
  taxRatePercent: /^(?:optional|percent|percentage|rate|slab|igst)?$/,
};

/** Says which column that was found by its name has a note that is not understood, if any has. */
export function unknownNoteProblem(
  names: readonly string[],
  places: Partial<Record<Field, number[]>>,
  paths: Paths,
  currency: string,
): string | undefined {
  for (const [field, known] of Object.entries(KNOWN_NOTES) as [Field, RegExp][]) {
    for (const name of paths[field] ? [] : (places[field] ?? []).map((at) => names[at] ?? '')) {
      const unknown = name
        .slice(0, 200)
        .match(BRACKETS)
        ?.find((brackets) => {
          const note = brackets.slice(1, -1).replace(known === PRICE_NOTE ? PER_UNIT : '', '');
          const rest = readColumnName(`x ${note}`).priceKey.slice(1);
          return !isSignOf(currencyStyle(currency), note) && !known.test(rest);
        });
      if (unknown)
        return `${quoted(unknown)} in ${quoted(name)} is not understood. Take it out of the header, or name that column as "${field}" in the ${settingName('mapping')}${known === PRICE_NOTE ? ', with "priceUnit" if it is in minor units' : ''}.`;
    }
  }
  return undefined;
}
