import { Command, InvalidArgumentError } from 'commander';
import { withTargetOptions } from './target';

export function wholeNumber(hint: string): (text: string) => number {
  return (text) => {
    if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError(hint);
    return Number(text);
  };
}

export function wholeNumberIn(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export const minorUnits = wholeNumber('Give a whole number of minor units, such as 10050 for ₹100.50.');

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export interface FleetOptions {
  concurrency: number;
}

export function withConcurrency(command: Command): Command {
  return command.option(
    '--concurrency <count>',
    'how many merchants to work on at once',
    wholeNumberIn(1, 99),
    8,
  );
}

/** A command that acts on one merchant's orders or codes. */
export function merchantSubcommand(name: string, description: string): Command {
  const command = new Command(name).description(description).requiredOption('--merchant <key>', 'which shop');
  return withTargetOptions(command).option('--json', 'print JSON');
}
