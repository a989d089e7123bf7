import { Command } from 'commander';
import { InputError, ShopError } from '../functions/platform/errors';
import { VERSION } from '../functions/platform/version';
import { auditCommand } from './commands/audit';
import { catalogCommand } from './commands/catalog';
import { devCommand } from './commands/dev';
import { discountsCommand } from './commands/discounts';
import { healthCommand } from './commands/health';
import { merchantCommand } from './commands/merchant';
import { ordersCommand } from './commands/orders';
import { redriveCommand } from './commands/redrive';
import { reportsCommand } from './commands/reports';
import { causeOf, isFromAws } from './commands/terminal';

// Each command file declares its flags and imports its work only when run, so `--help` stays quick.
export const program = new Command('chatshop')
  .description('Sell inside ChatGPT and other MCP hosts, paid through PayU.')
  .version(VERSION)
  .showHelpAfterError('(add --help for usage)');

program.addCommand(devCommand);
program.addCommand(merchantCommand);
program.addCommand(ordersCommand);
program.addCommand(discountsCommand);
program.addCommand(reportsCommand);
program.addCommand(catalogCommand);
program.addCommand(healthCommand);
program.addCommand(auditCommand);
program.addCommand(redriveCommand);

/** Runs one command line. A failure that the user can fix is printed, and sets the exit code. */
export async function runProgram(args: string[]): Promise<void> {
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ShopError || isFromAws(error))) throw error;
    console.error(`error: ${causeOf(error)}`);
    process.exitCode = 1;
  }
}
