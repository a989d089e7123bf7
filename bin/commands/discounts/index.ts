import { Command, InvalidArgumentError } from 'commander';
import type { AdminOptions } from '../context';
import { merchantSubcommand, minorUnits, repeated, wholeNumber } from '../flags';
import type { AddOptions } from './run';

function percentage(text: string): number {
  if (!/^\d+(\.\d+)?%?$/.test(text)) throw new InvalidArgumentError('Give a number, such as 10 or 12.5.');
  return parseFloat(text);
}

const add = merchantSubcommand(
  'add',
  'Add a code that gives a percentage, an amount or free delivery. Amounts are in minor units (paise): 5000 is ₹50.',
)
  .argument('<code>', 'what buyers type, in any letter case')
  .option('--percent <number>', 'the percentage off, such as 10', percentage)
  .option('--max-amount <minor units>', 'the most that the percentage takes off', minorUnits)
  .option('--amount <minor units>', 'the amount off, such as 5000 for ₹50', minorUnits)
  .option('--free-delivery', 'take off the delivery fee')
  .option('--minimum-order <minor units>', 'the least subtotal, such as 99900 for ₹999', minorUnits)
  .option('--category <name>', 'only for this category or subcategory (repeat for more)', repeated)
  .option('--product <id>', 'only for this product (repeat for more)', repeated)
  .option('--starts-on <date>', "its first day (YYYY-MM-DD, in the merchant's time zone)")
  .option('--ends-on <date>', 'its last day')
  .option('--max-uses <count>', 'paid orders from all buyers', wholeNumber('Give a whole number above zero.'))
  .option('--once-per-buyer', 'one paid order for each email and each phone number')
  .action(async (code: string, options: AddOptions) => (await import('./run')).runAdd(code, options));

const list = merchantSubcommand('list', 'List codes, newest first, with their use.').action(
  async (options: AdminOptions) => (await import('./run')).runList(options),
);

const end = merchantSubcommand('end', 'End a code now. Links already made with it can still be paid.')
  .argument('<code>')
  .action(async (code: string, options: AdminOptions) => (await import('./run')).runEnd(code, options));

export const discountsCommand = new Command('discounts').description(
  "Add, list and end a merchant's discount codes.",
);
for (const command of [add, list, end]) discountsCommand.addCommand(command);
