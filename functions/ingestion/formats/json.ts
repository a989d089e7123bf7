import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { InputError } from '../../platform/errors';
import type { PlainRecord } from '../../platform/json';
import { overLimit } from '../../platform/limits';
import { MAX_NESTING } from './limits';
import type { CreateTreeParser, TreeRecord } from './tree-parser';

/** stream-json's "no more input" and "no tokens". */
const NONE = Symbol.for('object-stream.none');

type Container = PlainRecord | unknown[];

/** An id too long for a number keeps its digits. */
function numberOf(text: string): number | string {
  return /^-?\d{16,}$/.test(text) ? text : Number(text);
}

/** Reads one JSON document, or many in a row as JSON Lines has them. */
export const createJsonParser: CreateTreeParser = (isRecordAt) => {
  const tokenize = jsonParser({ jsonStreaming: true, streamValues: false, maxDepth: Infinity }) as (
    text: string | typeof NONE,
  ) => { values: Token[] } | typeof NONE;
  /** Above the record: each open object's latest key, or undefined for a list. */
  const outer: (string | undefined)[] = [];
  const open: Container[] = [];
  let finished: TreeRecord[] = [];
  let key = '';
  let line = 1;

  const path = (): string[] => outer.filter((step) => step !== undefined);

  function add(value: unknown): void {
    const parent = open.at(-1);
    if (Array.isArray(parent)) parent.push(value);
    else if (parent && key !== '__proto__') {
      // Two prices under one key are both kept, as in XML, so that the record is skipped.
      const isSecondPrice =
        Object.hasOwn(parent, key) && parent[key] !== value && /price|rate|mrp/i.test(key);
      parent[key] = isSecondPrice ? [parent[key], value] : value;
    }
  }

  function start(container: Container): void {
    if (outer.length + open.length >= MAX_NESTING)
      throw overLimit("The JSON's nesting", MAX_NESTING, 'levels');
    const isList = Array.isArray(container);
    if (open.length === 0 && (isList || !isRecordAt(path()))) return void outer.push(isList ? undefined : '');
    add(container);
    open.push(container);
  }

  function handle(token: Token): void {
    switch (token.name) {
      case 'startObject':
        return start({});
      case 'startArray':
        return start([]);
      case 'endObject':
      case 'endArray': {
        const value = open.pop();
        if (!value) outer.pop();
        else if (open.length === 0) finished.push({ key: path().at(-1) ?? '', value });
        return;
      }
      case 'keyValue':
        if (open.length === 0) outer[outer.length - 1] = token.value;
        key = token.value;
        return;
      case 'numberValue':
        return add(numberOf(token.value));
      default:
        if ('value' in token) add(token.value);
    }
  }

  function feed(text: string | typeof NONE, problem: () => string): void {
    let tokens;
    try {
      tokens = tokenize(text);
    } catch {
      throw new InputError(problem());
    }
    if (tokens !== NONE) tokens.values.forEach(handle);
  }

  return {
    write(text) {
      // A line at a time, so that an error can name it.
      for (let from = 0; from < text.length;) {
        const lineEnd = text.indexOf('\n', from) + 1;
        feed(text.slice(from, lineEnd || undefined), () => `The JSON is not valid at line ${line}.`);
        if (lineEnd) line++;
        from = lineEnd || text.length;
      }
    },
    end: () => feed(NONE, () => 'The JSON is cut off.'),
    take() {
      const records = finished;
      finished = [];
      return records;
    },
    partial: () => open[0],
  };
};
