import sax from 'sax';
import { InputError } from '../../platform/errors';
import type { PlainRecord } from '../../platform/json';
import { overLimit } from '../../platform/limits';
import { MAX_NESTING } from './limits';
import type { CreateTreeParser, TreeRecord } from './tree-parser';

const PROSE = /description|summary|content|body/i;
const HTML_TAG = /^(?:p|br|div|span|[uo]l|li|h[1-6]|[abiu]|em|strong|font|img|table)$/i;

interface Element {
  name: string;
  text: string;
  fields?: PlainRecord;
  ranks?: Map<string, number>;
  /** How many unescaped HTML tags are open inside it. */
  markupDepth: number;
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

/** Of fields that share a name, Google's outranks the plain one (Atom's own id), then others', then an attribute. */
function rankOf(name: string): number {
  return name.startsWith('g:') ? 3 : name.includes(':') ? 1 : 2;
}

function setField(element: Element, name: string, value: unknown, rank: number): void {
  const key = localName(name);
  if (key === '__proto__') return;
  const fields = (element.fields ??= {});
  const ranks = (element.ranks ??= new Map<string, number>());
  const known = fields[key];
  const knownRank = ranks.get(key);
  if (knownRank === undefined || known === '' || (rank > knownRank && value !== '')) {
    fields[key] = value;
    ranks.set(key, rank);
  } else if (rank === knownRank && Array.isArray(known)) known.push(value);
  else if (rank === knownRank) fields[key] = [known, value];
}

/** Text stays text: "00450" and "12E3" are never taken for numbers. */
function valueOf({ text, fields }: Element): unknown {
  if (!fields) return text.trim();
  return text.trim() === '' ? fields : { ...fields, '#text': text.trim() };
}

export const createXmlParser: CreateTreeParser = (isRecordAt) => {
  const parser = sax.parser(true);
  const outer: string[] = [];
  const open: Element[] = [];
  let finished: TreeRecord[] = [];
  let hasRoot = false;
  let isEnding = false;

  parser.onerror = (error) => {
    const [cause = ''] = error.message.split(/[\n:]/);
    const hint = cause.includes('entity') ? ' Write & as &amp;.' : '';
    throw new InputError(
      isEnding ? 'The XML is cut off.' : `The XML is not valid at line ${parser.line + 1}: ${cause}.${hint}`,
    );
  };
  parser.ondoctype = (doctype) => {
    if (/<!ENTITY/i.test(doctype))
      throw new InputError('The XML declares its own entities, which are not allowed.');
  };
  parser.onopentag = ({ name, attributes }) => {
    hasRoot = true;
    const parent = open.at(-1);
    if (outer.length + open.length + (parent?.markupDepth ?? 0) >= MAX_NESTING)
      throw overLimit("The XML's nesting", MAX_NESTING, 'levels');
    if (parent && (parent.markupDepth > 0 || (HTML_TAG.test(name) && PROSE.test(parent.name)))) {
      parent.markupDepth++;
      parent.text += `<${name}>`;
    } else if (parent || isRecordAt([...outer, localName(name)].slice(1))) {
      const element: Element = { name, text: '', markupDepth: 0 };
      for (const key in attributes) if (!key.startsWith('xmlns')) setField(element, key, attributes[key], 0);
      open.push(element);
    } else outer.push(localName(name));
  };
  parser.ontext = parser.oncdata = (text) => {
    const element = open.at(-1);
    if (element) element.text += element.markupDepth > 0 ? text.replaceAll('<', '&lt;') : text;
  };
  parser.onclosetag = (name) => {
    const element = open.at(-1);
    if (!element) return void outer.pop();
    if (element.markupDepth > 0) {
      element.markupDepth--;
      if (name !== 'br') element.text += `</${name}>`;
      return;
    }
    open.pop();
    const parent = open.at(-1);
    if (parent) setField(parent, name, valueOf(element), rankOf(name));
    else finished.push({ key: localName(name), value: valueOf(element) });
  };

  return {
    write: (text) => void parser.write(text),
    end() {
      isEnding = true;
      if (!hasRoot) throw new InputError('The XML is cut off.');
      parser.close();
    },
    take() {
      const records = finished;
      finished = [];
      return records;
    },
    partial: () =>
      open.reduceRight<PlainRecord>((inner, { fields }, depth) => {
        const child = localName(open[depth + 1]?.name ?? '');
        return child ? { ...fields, [child]: [fields?.[child] ?? [], inner].flat() } : { ...fields };
      }, {}),
  };
};
