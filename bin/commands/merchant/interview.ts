import { parseMerchant } from '../../../functions/merchants/merchant';
import { InputError } from '../../../functions/platform/errors';
import type { Ask } from './prompts';

interface Question {
  flag: string;
  /** The flag's value, which takes the place of asking. */
  given: string | undefined;
  choices?: string[];
  /** What an empty answer means. "" leaves the setting out. */
  fallback?: string;
  read?: (answer: string) => unknown;
}

export interface Interview {
  draft: Record<string, unknown>;
  /** Asks for the setting at a dotted path, and returns the answer. */
  fill: (path: string, wording: string, question: Question) => Promise<string>;
}

function setAt(parent: Record<string, unknown>, [name = '', ...rest]: string[], value: unknown): void {
  if (rest.length > 0 && !(Object.hasOwn(parent, name) && typeof parent[name] === 'object'))
    parent[name] = {};
  if (rest.length > 0) setAt(parent[name] as Record<string, unknown>, rest, value);
  else parent[name] = value;
}

/** Checks one answer with the merchant file's schema, and ignores the settings not yet asked for. */
function problemAt(draft: object, path: string): string | undefined {
  try {
    parseMerchant(draft);
    return undefined;
  } catch (error) {
    const problems = (error as Error).message.matchAll(/^✖ (.+)\n +→ at ([\w.]+)/gm);
    return [...problems].find(([, , at]) => at === path)?.[1];
  }
}

/** At a terminal a bad answer is asked for again. From a flag or a pipe, it ends the command. */
export function createInterview(ask: Ask | undefined): Interview {
  const draft = {};
  return {
    draft,
    async fill(path, wording, { flag, given, choices, fallback, read = String }) {
      const prompt = `${wording}${choices ? ` (${choices.join(', ')})` : ''}${fallback ? ` [${fallback}]` : ''}:`;
      for (;;) {
        const typed = given ?? (await ask?.(prompt));
        const text = typed?.trim() || fallback;
        if (text === '') return text;
        const choice = choices?.find((each) => each.toLowerCase() === text?.toLowerCase());
        const answer = choice ?? text ?? '';
        let problem: string | undefined;
        if (!answer) problem = 'An answer is needed';
        else if (choices && !choice) problem = `Choose one of ${choices.join(', ')}`;
        else {
          setAt(draft, path.split('.'), read(answer));
          problem = problemAt(draft, path);
        }
        if (!problem) return answer;
        const canAskAgain = process.stdin.isTTY && given === undefined && typed !== undefined;
        if (!canAskAgain) throw new InputError(`${path} (${flag}): ${problem}. Nothing was written.`);
        console.error(`  ${problem}.`);
      }
    },
  };
}
