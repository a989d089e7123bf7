// A cell that shows $12 holds only 12. The workbook reader gives no formats, so they are found here.
import { isCurrency } from '../../platform/money';
import { currencyStyle, isSignOf } from '../mapping/currency-signs';
import { attributes, columnNumber } from './xlsx-xml';

/** A cell whose format shows another currency than the shop's. Counted from 0. */
export interface ForeignCell {
  row: number;
  column: number;
  sign: string;
}

/** From `[$€-407]0.00`, `"$"#,##0` or `0 "USD"`. `[$-409]` names only a language. */
function signIn(format: string): string {
  const code = Buffer.from(format, 'latin1')
    .toString()
    .replace(/&#(x[\da-f]{1,4}|\d{1,5});/gi, (_, number: string) => String.fromCharCode(Number(`0${number}`)))
    .replaceAll('&quot;', '"');
  const word = /" ?([A-Z]{3}) ?"/.exec(code)?.[1];
  return (
    /\[\$([^\]-]+)/.exec(code)?.[1] ??
    /\p{Sc}/u.exec(code.replace(/\[[^[\]]*\]|_./g, ''))?.[0] ??
    (word && isCurrency(word) ? word : '')
  );
}

/** For each cell style, by its number, the foreign currency that it shows, or "". */
export function foreignSigns(stylesXml: string, currency: string): string[] {
  const formats = new Map(
    attributes(stylesXml.split('cellXfs')[0] ?? '', 'numFmt', ['numFmtId', 'formatCode']).map(
      ([id, code = '']) => [id, signIn(code.slice(0, 255))],
    ),
  );
  return attributes(stylesXml.split('cellXfs')[1] ?? '', 'xf', ['numFmtId']).map(([id]) => {
    const sign = formats.get(id) ?? '';
    return isSignOf(currencyStyle(currency), sign) ? '' : sign;
  });
}

export function foreignCells(sheetXml: string, signs: string[]): ForeignCell[] {
  const cells: ForeignCell[] = [];
  if (!signs.some(Boolean)) return cells;
  for (const [element] of sheetXml.matchAll(/<(?:\w+:)?c\s[^<]*/g)) {
    const sign = signs[Number(/\ss\s*=\s*["'](\d+)/.exec(element)?.[1] ?? 0)];
    const [, letters, row] = (sign && /\sr\s*=\s*["']([A-Z]+)(\d+)/.exec(element)) || [];
    if (sign && letters) cells.push({ row: Number(row) - 1, column: columnNumber(letters) - 1, sign });
  }
  return cells;
}

/** Writes the sign into each such price, which is then skipped as any other in that currency is. */
export function showSigns(rows: unknown[][], cells: ForeignCell[], priceColumns: number[]): void {
  for (const { row, column, sign } of cells) {
    const values = rows[row] ?? [];
    const amount = values[column];
    if (amount && typeof amount === 'number' && priceColumns.includes(column))
      values[column] = `${sign} ${amount}`;
  }
}
