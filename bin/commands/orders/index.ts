import { Command, InvalidArgumentError, Option } from 'commander';
import type { LineRequest } from '../../../functions/orders/refund-lines';
import type { AdminOptions } from '../context';
import { merchantSubcommand, minorUnits, wholeNumber } from '../flags';
import type { EraseOptions } from './erase';
import type { ExportOptions } from './export';
import type { InvoiceOptions } from './invoice';
import type { ListOptions } from './list';
import type { RedeliverOptions } from './redeliver';
import type { RefundOptions } from './refund';
import type { ShipOptions } from './ship';
import type { ShowOptions } from './show';

function addLine(text: string, earlier: LineRequest[] = []): LineRequest[] {
  const [, line, quantity] = /^([1-9]\d{0,5})(?::([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (!line)
    throw new InvalidArgumentError(
      "Give the line's number from `orders show`, such as 2, or 2:1 for one unit of it.",
    );
  return [...earlier, { line: Number(line), quantity: quantity ? Number(quantity) : undefined }];
}

function withFilters(command: Command, dated: 'placed' | 'paid', undelivered: string): Command {
  return command
    .option('--since <date>', `${dated} on or after this day (YYYY-MM-DD, in the merchant's time zone)`)
    .option('--until <date>', `${dated} on or before this day`)
    .option('--undelivered', undelivered);
}

const list = withFilters(
  merchantSubcommand('list', 'List orders, newest first, without buyer details.'),
  'placed',
  'only paid orders that the merchant has not had',
)
  .addOption(
    new Option('--status <status>', 'only these').choices([
      'pending',
      'paid',
      'expired',
      'cancelled',
      'refunded',
    ]),
  )
  .option('--attention', 'only orders that raised order.needs_attention, until `orders resolve`')
  .option('--to-pack', 'only paid orders with something left to ship')
  .addOption(
    new Option('--failing', 'only orders with an event that a destination refused').conflicts('toPack'),
  )
  .option('--limit <count>', 'the most to list', wholeNumber('Give a whole number above zero.'), 50)
  .action(async (options: ListOptions) => (await import('./list')).runList(options));

const show = merchantSubcommand('show', "Show one order's lines, payments, refunds, events and history.")
  .argument('<order>', "its invoice number, or PayU's id for its payment")
  .option('--buyer', "also decrypt and show the buyer's details")
  .action(async (order: string, options: ShowOptions) => (await import('./show')).runShow(order, options));

const exportCommand = withFilters(
  merchantSubcommand('export', 'Export orders that were paid or need attention, with buyer details.'),
  'paid',
  'only orders, refunds and attention events that the merchant has not had',
)
  .addOption(
    new Option('--format <format>', 'CSV has one row per order line').choices(['csv', 'json']).default('csv'),
  )
  .option('--output <file>', 'write to a new file that only you can read, and mark the orders as collected')
  .option('--mark-collected', 'mark the orders as collected although they go to standard output')
  .action(async (options: ExportOptions) => (await import('./export')).runExport(options));

const ship = merchantSubcommand('ship', 'Record a shipment. Recording the same one again changes nothing.')
  .argument('<order>', "its invoice number, or PayU's id for its payment")
  .requiredOption('--carrier <name>', 'such as Delhivery, Blue Dart or India Post')
  .option('--tracking <number>', 'leave out for a parcel that the shop delivers itself')
  .option('--tracking-url <url>', 'for a carrier whose link chatshop does not know')
  .option(
    '--line <number[:quantity]>',
    'a line, or some units of it; repeat for more (default: all that is left)',
    addLine,
  )
  .option('--delivered', 'the parcel has reached the buyer')
  .addOption(
    new Option('--correct <shipment>', "replace this shipment's carrier and tracking")
      .argParser(wholeNumber("Give the shipment's number from `orders show`."))
      .conflicts('line'),
  )
  .action(async (order: string, options: ShipOptions) => (await import('./ship')).runShip(order, options));

const refund = merchantSubcommand(
  'refund',
  'Refund a payment through PayU. Running the same command again refunds nothing more.',
)
  .argument('<order>', "its invoice number, or PayU's id for its payment")
  .option('--amount <minor units>', 'such as 10050 for ₹100.50 (default: all that is left)', minorUnits)
  .option(
    '--line <number[:quantity]>',
    'in place of an amount: a line, or some units of it; repeat for more',
    addLine,
  )
  .option('--restock', 'put the refunded units back on sale')
  .option('--reason <text>', "for the credit note and the merchant's event")
  .option('--payu-id <id>', 'which payment, where the order has several')
  .option(
    '--reference <name>',
    'your name for this refund; needed to refund the same amount or lines a second time',
  )
  .option('--yes', 'do not ask for confirmation')
  .action(async (order: string, options: RefundOptions) =>
    (await import('./refund')).runRefund(order, options),
  );

const invoice = merchantSubcommand('invoice', "Save an order's tax invoice, or a credit note, as a PDF.")
  .argument('<order>', "its invoice number, or PayU's id for its payment")
  .requiredOption('--output <file>', 'a new file')
  .option(
    '--credit-note <number>',
    "in place of the invoice: a credit note's number, or 1 for the order's first",
  )
  .action(async (order: string, options: InvoiceOptions) =>
    (await import('./invoice')).runInvoice(order, options),
  );

const redeliver = merchantSubcommand('redeliver', "Send an order's events again, under the same ids.")
  .argument('[order]', 'its invoice number')
  .addOption(new Option('--event <id>', 'only this event of the order').conflicts('undelivered'))
  .addOption(
    new Option(
      '--to <destination>',
      'only this one, even if it has them (default: the webhook, and any that failed)',
    ).choices(['webhook', 'store', 'email', 'buyer_email', 'merchant_email']),
  )
  .option('--undelivered', 'in place of one order: every event that a destination has not accepted')
  .action(async (order: string | undefined, options: RedeliverOptions) =>
    (await import('./redeliver')).runRedeliver(order, options),
  );

const resolve = merchantSubcommand(
  'resolve',
  "Mark an order's attention events and failed deliveries as dealt with.",
)
  .argument('<order>', 'its invoice number')
  .action(async (order: string, options: AdminOptions) =>
    (await import('./resolve')).runResolve(order, options),
  );

const erase = merchantSubcommand(
  'erase',
  "Delete the buyer's details behind an order for good, and cancel their open link.",
)
  .argument('<order>', 'its invoice number')
  .option('--force', 'even if a paid order has not reached the merchant')
  .option('--yes', 'do not ask for confirmation')
  .action(async (order: string, options: EraseOptions) => (await import('./erase')).runErase(order, options));

export const ordersCommand = new Command('orders').description(
  "Look at, export, ship, refund, invoice and erase a merchant's orders.",
);
for (const command of [list, show, exportCommand, ship, refund, invoice, redeliver, resolve, erase])
  ordersCommand.addCommand(command);
