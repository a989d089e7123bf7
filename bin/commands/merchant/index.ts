import { Command, Option } from 'commander';
import { InputError } from '../../../functions/platform/errors';
import { type FleetOptions, repeated, wholeNumberIn, withConcurrency } from '../flags';
import { withTargetOptions } from '../target';
import type { AddOptions } from './add';
import type { ApplyOptions } from './apply';
import type { CheckOptions } from './check';
import type { InitOptions } from './init';
import type { MerchantOptions } from './options';
import type { PullOptions } from './pull';
import type { RotateOptions } from './rotate';
import type { UpdateOptions } from './update';

const SECRETS_HELP = `
Secrets are never arguments. Each is asked for at a hidden prompt, unless it is
in the environment or in a JSON object read with --secrets-stdin, under its name:
PAYU_CLIENT_ID, PAYU_CLIENT_SECRET, PAYU_SALT, and CATALOG_<FIELD> for a catalog
source, such as CATALOG_ACCESS_TOKEN or CATALOG_PASSWORD. With handoff.store, the
same fields go under STORE_<FIELD> too, from an app or key that may write orders.`;

export const merchantCommand = new Command('merchant').description(
  'Add, change, check and remove merchants. A change takes effect within a minute, with no deployment.',
);

function described(usage: string, description: string, examples: string[]): Command {
  const lines = examples.map((example) => `  chatshop merchant ${example}`);
  return merchantCommand
    .command(usage)
    .description(description)
    .option('--json', 'print JSON')
    .addHelpText('after', ['', 'Examples:', ...lines].join('\n'));
}

const subcommand = (...parts: Parameters<typeof described>): Command =>
  withTargetOptions(described(...parts));

const withSecrets = (command: Command): Command =>
  command
    .option('--secrets-stdin', 'read secrets as a JSON object from standard input')
    .option('--no-check', 'store new PayU credentials without trying them first')
    .addHelpText('after', SECRETS_HELP);

described('init [file]', 'Ask some questions and write a new merchant file (default: <key>.json).', [
  'init',
  'init acme.json --key acme --catalog api --source platform=shopify',
])
  .option('--key <key>', 'the merchant key, which appears in the connector URL')
  .option('--name <name>', "the shop's name")
  .option('--support-email <address>', 'where buyers get help')
  .option('--privacy-url <url>', "the shop's privacy policy")
  .option('--currency <code>', 'such as INR')
  .option('--payu-environment <name>', 'sandbox or production')
  .option('--payu-merchant-id <mid>', "the numeric MID from PayU's dashboard")
  .option('--payu-key <key>', "the merchant key from PayU's dashboard")
  .option('--catalog <kind>', 'how the catalog arrives, such as feed or api')
  .option(
    '--source <name=value>',
    'a setting of catalog.source, such as channel=push; may be repeated',
    repeated,
  )
  .option('--webhook-url <url>', 'where paid orders are sent')
  .option('--no-input', 'ask nothing, and take the default for what no flag gives')
  .action(async (file: string | undefined, options: InitOptions) =>
    (await import('./init')).initMerchant(file, options),
  );

withSecrets(
  subcommand('add <file>', 'Store a new merchant and its secrets, load its catalog, and print its URLs.', [
    'add acme.json --feed products.csv',
    'add acme.json --stage prod --secrets-stdin < secrets.json',
  ]),
)
  .option('--feed <file>', 'the first catalog file, for a merchant whose feed is pushed')
  .action(async (file: string, options: AddOptions) => (await import('./add')).runAdd(file, options));

withSecrets(
  subcommand('update <file>', "Show how the file differs from the merchant's stored config, and apply it.", [
    'update acme.json --stage prod --dry-run',
    'update acme.json --stage prod',
  ]),
)
  .option('--feed <file>', 'also push this catalog file')
  .option('--dry-run', 'only show what would change')
  .option('--yes', 'do not ask before a change of currency, PayU account or hostname')
  .action(async (file: string, options: UpdateOptions) =>
    (await import('./update')).runUpdate(file, options),
  );

withConcurrency(
  subcommand(
    'apply <paths...>',
    'Add or update a merchant for each file, or each .json file of a folder. Safe to rerun.',
    [
      'apply merchants/ --stage prod --dry-run',
      'apply merchants/ --stage prod --secrets-stdin < secrets.json',
    ],
  ),
)
  .option('--secrets-stdin', 'read secrets from standard input, as {"acme": {"PAYU_SALT": "…", …}, …}')
  .option('--no-check', 'store new PayU credentials without trying them first')
  .option('--dry-run', 'only show what would change')
  .option('--overwrite', 'let the files undo what was changed in the console')
  .option('--yes', 'go ahead with changes of currency, PayU account or hostname')
  .action(async (paths: string[], options: ApplyOptions) =>
    (await import('./apply')).runApply(paths, options),
  );

withConcurrency(
  subcommand('pull <paths...>', "Copy what was changed in the console to the merchants' files.", [
    'pull merchants/ --stage prod',
  ]),
)
  .option('--dry-run', 'only show what would change')
  .option('--overwrite', "take the console's value where the file has changed too")
  .action(async (paths: string[], options: PullOptions) => (await import('./pull')).runPull(paths, options));

subcommand('list', 'List the merchants.', ['list --stage prod']).action(async (options: MerchantOptions) =>
  (await import('./show')).runList(options),
);

subcommand('show <key>', "Show a merchant's settings and URLs, and which secrets are stored.", [
  'show acme',
  'show acme --json | jq .merchant > acme.json',
]).action(async (key: string, options: MerchantOptions) => (await import('./show')).runShow(key, options));

withConcurrency(
  subcommand(
    'check [key]',
    'Try the PayU credentials, the catalog, the order webhook and the store. Exits 1 if one fails.',
    ['check acme --stage prod', 'check --all --stage prod', 'check acme --stage dev --sandbox-order'],
  ),
)
  .addOption(new Option('--all', 'every active merchant').conflicts('sandboxOrder'))
  .option('--sandbox-order', "then take one small order through PayU's sandbox, and report how PayU behaved")
  .option('--wait <minutes>', 'how long to wait for that payment', wholeNumberIn(1, 60), 20)
  .action(async (key: string | undefined, options: CheckOptions & FleetOptions & { all?: boolean }) => {
    if ((key === undefined) !== Boolean(options.all))
      throw new InputError("Give a merchant's key, or --all.");
    return key === undefined
      ? (await import('./check-all')).runCheckAll(options)
      : (await import('./check')).runCheck(key, options);
  });

withSecrets(
  subcommand('rotate <key>', 'Replace secrets. Those that you do not give stay as they are.', [
    'rotate acme --payu',
    'rotate acme --webhook --overlap-hours 72',
  ]),
)
  .option('--payu', "PayU's client id, client secret or salt, once PayU has accepted them")
  .option('--catalog', "the catalog source's credentials")
  .option('--store', "the credentials that create orders in the merchant's store")
  .option('--webhook', 'the secret that signs order events; a new one is made and shown once')
  .addOption(
    new Option('--overlap-hours <hours>', 'how long the old webhook secret also signs; 0 if it has leaked')
      .argParser(wholeNumberIn(0, 720))
      .default(24),
  )
  .option('--yes', 'do not ask before ending the old webhook secret at once')
  .action(async (key: string, options: RotateOptions) => (await import('./rotate')).runRotate(key, options));

subcommand('suspend <key>', 'Stop the connector and the pay button. Open orders still settle and are sent.', [
  'suspend acme --stage prod',
]).action(async (key: string, options: MerchantOptions) =>
  (await import('./status')).runSetStatus(key, 'inactive', options),
);

subcommand('resume <key>', 'Let a suspended merchant sell again.', ['resume acme --stage prod']).action(
  async (key: string, options: MerchantOptions) =>
    (await import('./status')).runSetStatus(key, 'active', options),
);

subcommand('resume-emails <key>', 'End the pause that follows too many bounces or spam complaints.', [
  'resume-emails acme --stage prod',
]).action(async (key: string, options: MerchantOptions) =>
  (await import('./resume-emails')).runResumeEmails(key, options),
);

subcommand(
  'remove <key>',
  "Delete a suspended merchant's config, secrets, catalog, orders and buyers for good.",
  ['suspend acme', 'remove acme'],
)
  .option('--delete-invoices', 'also its tax invoices, once `reports invoices` has saved them')
  .option('--yes', 'do not ask for confirmation')
  .action(async (key: string, options: MerchantOptions) =>
    (await import('./remove')).runRemove(key, options),
  );

const keys = merchantCommand.command('keys').description("Make, list and revoke a merchant's API keys.");
const keysSubcommand = (usage: string, description: string): Command =>
  withTargetOptions(keys.command(usage).description(description).option('--json', 'print JSON'));

keysSubcommand('add <merchant>', 'Make a key for the merchant API, and show it once.')
  .alias('create')
  .option('--name <name>', 'what uses it, for the audit trail', 'API key')
  .action(async (merchant: string, options: MerchantOptions & { name: string }) =>
    (await import('./keys')).runAddKey(merchant, options),
  );

keysSubcommand('list <merchant>', 'List the keys by id and name.').action(
  async (merchant: string, options: MerchantOptions) =>
    (await import('./keys')).runListKeys(merchant, options),
);

keysSubcommand('revoke <merchant> <id>', 'End a key at once, by its id or name.').action(
  async (merchant: string, id: string, options: MerchantOptions) =>
    (await import('./keys')).runRevokeKey(merchant, id, options),
);
