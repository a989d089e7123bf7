import { shorten } from '../../catalog/shorten';
import { htmlToText } from './html';

// Only real tags count, so that "Cable <Type C>" keeps its words.
const TAG =
  /<(?:\/?(?:p|br|hr|div|span|[uod]l|li|h[1-6]|[abiu]|em|strong|small|su[bp]|font|center|img|table|t[rdh]|meta|style|script|iframe|section|article|figure|blockquote|html|body)(?:\s[^<>]*)?\/?>|!--)/i;
const ENTITY = /&(?:[a-z][a-z\d]{1,30}|#\d{1,7}|#x[\da-f]{1,6});/i;
/** A no-break space looks like any other, but would not match one in a filter. */
const CONTROLS = /[\p{Cc}\u00a0\u2028\u2029]+/gu;
const CONTROLS_BUT_NEWLINE = /[^\P{Cc}\n\t]/gu;
const MAX_URL_LENGTH = 2000;
const MAX_NAME_LENGTH = 255;

function withoutMarkup(text: string, timesLeft = 3): string {
  const hasTags = text.includes('<') && TAG.test(text);
  if (timesLeft === 0 || !(hasTags || (text.includes('&') && ENTITY.test(text)))) return text;
  // Feeds often escape their HTML twice, and some three times.
  return withoutMarkup(
    htmlToText(hasTags ? text : `<pre>${text.replaceAll('<', '&lt;')}</pre>`),
    timesLeft - 1,
  );
}

export function plainText(text = ''): string {
  return text && withoutMarkup(text).replace(CONTROLS_BUT_NEWLINE, '').trim();
}

export function plainLine(text = ''): string {
  return text && withoutMarkup(text).replace(CONTROLS, ' ').trim();
}

/** A name, category or option. It is repeated in listings, carts and orders, so a runaway one is shortened. */
export function plainName(text = ''): string {
  return shorten(plainLine(text), MAX_NAME_LENGTH);
}

/** An http(s) URL, or "". */
export function imageUrl(text = '', baseUrl?: string): string {
  if (text === '' || text.length > MAX_URL_LENGTH) return '';
  if (/^https?:\/\/[a-z][a-z\d-]*(?:\.[a-z][a-z\d-]*)+\/[\w./?=&%~+-]*$/.test(text)) return text;
  const isAbsolute = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(text);
  if (!isAbsolute && (!baseUrl || text === 'no_selection')) return '';
  const full = isAbsolute
    ? text.replace(/^\/\//, 'https://')
    : `${baseUrl?.replace(/\/$/, '')}/${text.replace(/^\//, '')}`;
  const url = URL.parse(full);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : '';
}
