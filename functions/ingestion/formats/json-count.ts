import { overLimit } from '../../platform/limits';
import { MAX_ROWS } from './limits';

const [QUOTE, BACKSLASH, OPEN, CLOSE] = [...'"\\{}'].map((character) => character.charCodeAt(0));

async function hasManyBraces(text: AsyncIterable<string>): Promise<boolean> {
  let count = 0;
  for await (const chunk of text) {
    for (let at = chunk.indexOf('{'); at >= 0; at = chunk.indexOf('{', at + 1)) count++;
    if (count > MAX_ROWS) return true;
  }
  return false;
}

/** Counting the objects inside `depth` others is many times quicker than parsing, so too many are refused at once. */
export async function checkRecordCount(text: () => AsyncIterable<string>, depth: number): Promise<void> {
  if (!(await hasManyBraces(text()))) return;
  const state = { count: 0, open: 0, isInString: false, isEscaped: false };
  const scan = (chunk: string): void => {
    for (let at = 0; at < chunk.length; at++) {
      const code = chunk.charCodeAt(at);
      if (state.isEscaped) state.isEscaped = false;
      else if (code === QUOTE) state.isInString = !state.isInString;
      else if (state.isInString) state.isEscaped = code === BACKSLASH;
      else if (code === CLOSE) state.open--;
      else if (code === OPEN && state.open++ === depth) state.count++;
    }
  };
  for await (const chunk of text()) {
    scan(chunk);
    if (state.count > MAX_ROWS) throw overLimit('The file', MAX_ROWS, 'rows');
  }
}
