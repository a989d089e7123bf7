import { createInterface } from 'node:readline/promises';
import { isoTime, SECOND, systemClock } from '../../functions/platform/clock';
import { InputError } from '../../functions/platform/errors';

/** A merchant's or buyer's text must not move the cursor or turn the line around. */
export function printable(text: string, width = Infinity): string {
  const characters = [...text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ')];
  return characters.length > width ? `${characters.slice(0, width - 1).join('')}…` : characters.join('');
}

export function columns(cells: string[][], rightAligned: number | number[] = []): string[] {
  const rows = cells.map((row) => row.map((cell) => printable(cell)));
  const widths = rows.reduce<number[]>(
    (most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [],
  );
  return rows.map((row) =>
    row
      .map((cell, at) =>
        [rightAligned].flat().includes(at) ? cell.padStart(widths[at] ?? 0) : cell.padEnd(widths[at] ?? 0),
      )
      .join('  ')
      .trimEnd(),
  );
}

/** A number under a key such as `startedAt` becomes an ISO 8601 time. */
export function asJson(value: object): string {
  const withIsoTimes = (key: string, field: unknown): unknown =>
    key.endsWith('At') && typeof field === 'number' ? isoTime(field) : field;
  return JSON.stringify(value, withIsoTimes, 2);
}

/** Prints a command's result: the value itself with --json, else the lines. */
export function print({ json }: { json?: boolean }, value: unknown, lines: string[]): void {
  console.log(json ? JSON.stringify(value, null, 2) : lines.join('\n'));
}

/** Prints a line of progress now and then, and nothing for quick work. */
export function progressPrinter(): (line: string) => void {
  let shownAt = systemClock.now();
  return (line) => {
    if (systemClock.now() - shownAt < 2 * SECOND) return;
    shownAt = systemClock.now();
    console.error(line);
  };
}

export const isFromAws = (error: unknown): error is Error => error instanceof Error && '$metadata' in error;

/** AWS's own sentence says which permission or resource is missing. */
export function causeOf(error: unknown): string {
  if (isFromAws(error)) return `AWS: ${error.name}: ${error.message}`;
  return error instanceof Error ? error.message : String(error);
}

/** Returns only on a yes, given at the prompt or in advance. */
export async function confirm({ yes }: { yes?: boolean }, question: string): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY)
    throw new InputError(`${question} There is no terminal to ask at, so add --yes to confirm.`);
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${printable(question)} [y/N] `).finally(() => prompt.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new InputError('Not confirmed, so nothing was changed.');
}
