import { parseExactJson } from '../../../../platform/exact-json';

/** A string, to be stepped over, or one of the slips that templates leave between values. */
const STRING_OR_SLIP =
  /"[^"\\]*(?:\\[^][^"\\]*)*"?|\/\*[^]*?(?:\*\/|$)|\/\/.*|<!--|-->|<!\[CDATA\[|\]\]>|;|,(?=\s*[}\]])/g;
const ESCAPE_OR_CONTROL = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|\\|\p{Cc}/gu;
/** Wix writes "Offers" and "Availability". */
const CAPITAL_IN_KEY = /"[A-Z](?=\w*"\s*:)/g;

function mendString(text: string): string {
  return text.replace(ESCAPE_OR_CONTROL, (found) =>
    found === '\\' ? '' : found.length > 1 ? found : JSON.stringify(found).slice(1, -1),
  );
}

/** Forgives trailing commas, comments, stray backslashes and raw line breaks, none of which can change a price. */
export function parseJsonLd(written: string): unknown {
  const text = written.replace(CAPITAL_IN_KEY, (start) => start.toLowerCase());
  return (
    parseExactJson(text) ??
    parseExactJson(text.replace(STRING_OR_SLIP, (found) => (found.startsWith('"') ? mendString(found) : '')))
  );
}
