import { isInteger, isSafeNumber, parse } from 'lossless-json';

/**
 * Reads each number from its text, so an id too long for a double keeps its digits. A price stays a number,
 * which the mapping turns back into decimal text: no separator setting applies to it, and nothing is multiplied.
 */
export function parseExactJson(text: string): unknown {
  try {
    return parse(text, null, {
      parseNumber: (digits) => (isInteger(digits) && !isSafeNumber(digits) ? digits : Number(digits)),
      onDuplicateKey: ({ newValue }) => newValue,
    });
  } catch {
    return undefined;
  }
}
