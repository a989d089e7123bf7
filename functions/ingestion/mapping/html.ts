import { Parser } from 'htmlparser2';

const MAX_TAGS = 10_000;
const SPACES = /[ \t\r\n\f\u200b]{2,}|[\t\r\n\f\u200b]/g;
const UNSHOWN = new Set(['script', 'style', 'title']);
/** How many line breaks set each element apart. */
const BREAKS = new Map([
  ...'p pre blockquote table ul ol h1 h2 h3 h4 h5 h6'.split(' ').map((tag) => [tag, 2] as const),
  ...'div li tr td th dt dd section article aside header footer main nav form'
    .split(' ')
    .map((tag) => [tag, 1] as const),
]);

/** The words of an HTML fragment, with its paragraphs and lists kept as lines. */
export function htmlToText(html: string): string {
  /** For each open list, its next number, or undefined if it has bullets. */
  const lists: (number | undefined)[] = [];
  let [text, marker, breaks, lineBreaks, preDepth, unshownDepth, hasSpace] = ['', '', 0, 0, 0, 0, false];

  function setApart(tag: string): void {
    breaks = Math.max(breaks, Math.min(BREAKS.get(tag) ?? 0, lists.length > 0 ? 1 : 2));
  }

  function write(words: string): void {
    const lines = Math.max(breaks, lineBreaks);
    if (lines > 0) text += '\n'.repeat(lines);
    else if (hasSpace) text += ' ';
    text += marker + words;
    marker = '';
    breaks = lineBreaks = 0;
    hasSpace = false;
  }

  const parser = new Parser({
    onopentagname(tag) {
      setApart(tag);
      if (tag === 'br') lineBreaks++;
      else if (tag === 'pre') preDepth++;
      else if (UNSHOWN.has(tag)) unshownDepth++;
      else if (tag === 'ul' || tag === 'ol') lists.push(tag === 'ol' ? 1 : undefined);
      else if (tag === 'li') {
        const number = lists.at(-1);
        if (number) lists[lists.length - 1] = number + 1;
        marker = (lists.length > 1 ? '  ' : '') + (number ? `${number}. ` : '- ');
      }
    },
    onclosetag(tag) {
      if (tag === 'pre') preDepth--;
      else if (UNSHOWN.has(tag)) unshownDepth--;
      else if (tag === 'ul' || tag === 'ol') lists.pop();
      else if (tag === 'li') marker = '';
      setApart(tag);
    },
    ontext(data) {
      if (unshownDepth > 0) return;
      if (preDepth > 0) return write(data);
      const spaced = data === '\n' ? ' ' : data.replace(SPACES, ' ');
      const leads = spaced.startsWith(' ');
      const trails = spaced.endsWith(' ');
      const words = spaced.slice(leads ? 1 : 0, trails ? -1 : undefined);
      hasSpace ||= leads;
      if (words) write(words);
      hasSpace ||= trails;
    },
  });
  // Parsing takes time by the square of the number of open tags.
  parser.end(html.length < MAX_TAGS * '<p>'.length ? html : html.split('<', MAX_TAGS + 1).join('<'));
  return text;
}
