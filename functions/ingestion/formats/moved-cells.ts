import { roughAmount, textOf } from '../mapping/values';
import type { Header } from './header';

type Cells = readonly unknown[];
type Kind = 'text' | 'number' | 'twoDecimals';

/** Gives the reason why a row's cells cannot be trusted to line up with the header, if there is one. */
export type RowCheck = (cells: Cells) => string | undefined;

const AMOUNT_COLUMN = /price|rate|mrp|cost|amount/i;
const NUMBER_COLUMN =
  /price|rate|mrp|cost|amount|stock|inventory|qty|quantity|weight|gram|size|hsn|id\b|code|sku|no\b/i;
const TEXT_FIELDS = ['name', 'description', 'imageUrl', 'url', 'published', 'brand'];
/** An amount this many times below every other in its column is more likely the start of one. */
const STUB_RATIO = 5;

function kindOf(cell: unknown): Kind | undefined {
  const text = textOf(cell);
  if (text === '') return undefined;
  if (!(roughAmount(cell) >= 0) || /^(?!rs|inr|usd|eur)\p{L}/iu.test(text)) return 'text';
  return typeof cell === 'string' && /[.,]\d\d\D*$/.test(text) ? 'twoDecimals' : 'number';
}

function lastPriceAt({ places }: Header): number {
  return Math.max(...(places.price ?? []), ...(places.salePrice ?? []));
}

/** "1" then "299.00", or "1" then "24" then "999". */
function isSplitAt(cells: Cells, at: number): boolean {
  const [head = '', next = '', third = ''] = [cells[at], cells[at + 1], cells[at + 2]].map((cell) =>
    String(cell ?? ''),
  );
  const tail = /^\d{3}(?:\.\d\d?)?\D{0,5}$/;
  return /^\D{0,5}[1-9]\d{0,2}$/.test(head) && (tail.test(next) || (/^\d\d$/.test(next) && tail.test(third)));
}

/**
 * An unquoted 1,299.00 makes its row too long, unless rows leave out their last blanks. Then only the values can
 * show it: its second half lands in a column that holds no such numbers, or its first is far too small.
 */
export function splitAmountCheck(header: Header, sample: Cells[]): RowCheck {
  const { names, places } = header;
  const isUneven = sample.some((cells) => cells.length !== names.length);
  const textColumns = new Set(TEXT_FIELDS.flatMap((field) => places[field] ?? []));
  const prices = [...(places.price ?? []), ...(places.salePrice ?? [])];
  const checks = names.slice(0, lastPriceAt(header) + 1).flatMap((name, at) => {
    if (!prices.includes(at) && !AMOUNT_COLUMN.test(name)) return [];
    const whole = sample.filter((cells) => !isSplitAt(cells, at));
    const nextKinds = new Set(whole.map((cells) => kindOf(cells[at + 1])));
    const nextHoldsNumbers = nextKinds.has('number') || nextKinds.has('twoDecimals');
    const amounts = whole.map((cells) => roughAmount(cells[at])).filter((amount) => amount > 0);
    const next = names[at + 1] ?? '';
    const isStray =
      !nextHoldsNumbers &&
      (textColumns.has(at + 1) || next === '' || (isUneven && !NUMBER_COLUMN.test(next)));
    const takesDecimals =
      nextKinds.has('twoDecimals') || AMOUNT_COLUMN.test(next) || !places.stockQuantity?.includes(at + 1);
    const lowest = amounts.length > 0 ? Math.min(...amounts) : 0;
    return [{ at, isStray, takesDecimals, lowest }];
  });
  return (cells) => {
    const mayBeLong = isUneven || cells.length !== names.length;
    const split = checks.find(
      ({ at, isStray, takesDecimals, lowest }) =>
        (isStray || mayBeLong) &&
        isSplitAt(cells, at) &&
        (isStray ||
          (!takesDecimals && String(cells[at + 1]).includes('.')) ||
          roughAmount(cells[at]) * STUB_RATIO < lowest),
    );
    return (
      split &&
      `Its amount ${JSON.stringify(cells.slice(split.at, split.at + 2).join())} seems split at its comma. Put quotes around it.`
    );
  };
}

/**
 * In a row that is too short or too long, a value that belongs in the next column shows that the price has moved.
 * Where the other rows write all their cells (`isEven`), it is enough that the values would fit there as well.
 */
export function movedCellCheck(header: Header, sample: Cells[], isEven = false): RowCheck {
  const width = header.names.findLastIndex(Boolean) + 1;
  const full = sample.filter((cells) => cells.length === width);
  const kinds = Array.from({ length: width }, (_, at) => {
    const seen = new Set(full.map((cells) => kindOf(cells[at])));
    seen.delete(undefined);
    // Only a column that writes 899.00 proves that a bare 4 is not one of its own.
    const isFixed = full.some((cells) => /[.,]00\D*$/.test(textOf(cells[at])));
    if (seen.has('twoDecimals') && !isFixed) seen.add('number');
    if (seen.has('number') && header.places.price?.includes(at)) seen.add('twoDecimals');
    return seen;
  });
  const priceAt = lastPriceAt(header);
  const nameAt = header.places.name?.[0];
  return (cells) => {
    if (cells.length === width || full.length === 0) return undefined;
    const step = cells.length < width ? 1 : -1;
    const fits = (at: number, column: number): boolean => {
      const kind = kindOf(cells[at]);
      return kind === undefined || kinds[column]?.size === 0 || Boolean(kinds[column]?.has(kind));
    };
    const isMoved =
      ((isEven && cells.length > priceAt && kinds[priceAt + 1]?.size !== 0) ||
        cells.some(
          (_, at) => (at >= priceAt || at === nameAt) && at < width && !fits(at, at) && fits(at, at + step),
        )) &&
      cells.every((_, at) => at < priceAt + (step < 0 ? 1 : 0) || fits(at, at + step));
    return isMoved
      ? `A cell seems to be ${step > 0 ? 'missing' : 'added'}, so its values do not line up with the header.`
      : undefined;
  };
}

/** For a last row with no line break: whether it ends in a price that is unlike those above it. */
export function endsInsidePrice(cells: Cells, header: Header, others: Cells[]): boolean {
  const at = cells.length - 1;
  if (![header.places.price, header.places.salePrice].some((places) => places?.includes(at))) return false;
  const last = textOf(cells[at]);
  const prices = others.map((row) => textOf(row[at])).filter((price) => roughAmount(price) > 0);
  if (!(roughAmount(last) > 0) || prices.length === 0) return false;
  const ending = (price: string): string => /(?:[.,]\d\d)?\D*$/.exec(price)?.[0].replace(/\d/g, '0') ?? '';
  const [usual = '', ...otherEndings] = new Set(prices.map(ending));
  const isAlwaysWritten = prices.length >= 5 || prices.some((price) => /[.,]00$|\D$/.test(price));
  if (usual !== '' && otherEndings.length === 0 && isAlwaysWritten && ending(last).length < usual.length)
    return true;
  return (
    ending(last) === '' &&
    prices.length >= 2 &&
    prices.every((price) => roughAmount(last) * STUB_RATIO < roughAmount(price))
  );
}
