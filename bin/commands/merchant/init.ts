import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { isPushed } from '../../../functions/merchants/config/catalog-capabilities';
import { parseMerchant } from '../../../functions/merchants/merchant';
import { InputError } from '../../../functions/platform/errors';
import { ROOT } from '../../../lib/paths';
import { print } from '../terminal';
import { createInterview, type Interview } from './interview';
import { withQuestions } from './prompts';
import { askSource } from './source-questions';

const SCHEMA_FILE = join(ROOT, 'merchant.schema.json');

export interface InitOptions {
  key?: string;
  name?: string;
  supportEmail?: string;
  privacyUrl?: string;
  currency?: string;
  payuEnvironment?: string;
  payuMerchantId?: string;
  payuKey?: string;
  catalog?: string;
  source?: string[];
  webhookUrl?: string;
  input: boolean;
  json?: boolean;
}

const alreadyThere = (path: string): InputError =>
  new InputError(`${path} already exists, and is left as it is. Name another file.`);

function sourceFlags({ catalog, source = [] }: InitOptions): Map<string, string> {
  const pairs = source.map((pair): [string, string] => {
    const [, name, value] = /^([a-zA-Z][\w.]*)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined || value === undefined)
      throw new InputError('--source takes name=value, such as channel=push.');
    return [name, value];
  });
  return new Map(catalog === undefined ? pairs : [['kind', catalog], ...pairs]);
}

/** Returns the path to write to. */
async function askQuestions(
  { fill }: Interview,
  file: string | undefined,
  flags: InitOptions,
): Promise<string> {
  const key = await fill('merchantKey', 'Merchant key, for the connector URL', {
    flag: '--key',
    given: flags.key,
  });
  const path = file ?? `${key}.json`;
  if (existsSync(path)) throw alreadyThere(path);

  await fill('name', "The shop's name", { flag: '--name', given: flags.name });
  await fill('support.email', 'Support email', { flag: '--support-email', given: flags.supportEmail });
  await fill('privacyPolicyUrl', 'Privacy policy URL', { flag: '--privacy-url', given: flags.privacyUrl });
  await fill('currency', 'Currency', { flag: '--currency', given: flags.currency, fallback: 'INR' });
  await fill('payu.environment', 'PayU environment', {
    flag: '--payu-environment',
    given: flags.payuEnvironment,
    choices: ['sandbox', 'production'],
    fallback: 'sandbox',
  });
  await fill('payu.merchantId', 'PayU merchant id (MID)', {
    flag: '--payu-merchant-id',
    given: flags.payuMerchantId,
  });
  await fill('payu.key', 'PayU merchant key', { flag: '--payu-key', given: flags.payuKey, fallback: key });
  await askSource(fill, sourceFlags(flags));
  await fill('handoff.webhookUrl', 'URL to send paid orders to (Enter to export them instead)', {
    flag: '--webhook-url',
    given: flags.webhookUrl,
    fallback: '',
  });
  return path;
}

export async function initMerchant(file: string | undefined, options: InitOptions): Promise<void> {
  if (file !== undefined && existsSync(file)) throw alreadyThere(file);
  const { path, draft } = await withQuestions(async (ask) => {
    const interview = createInterview(options.input ? ask : undefined);
    return { path: await askQuestions(interview, file, options), draft: interview.draft };
  });

  // These defaults decide what a buyer pays, so they are written out where they will be seen.
  const { merchantKey, catalog, timeZone, fulfillment, tax, support } = parseMerchant(draft);
  const notifications = { buyerEmails: true, merchantEmails: [support.email] };
  const $schema = relative(dirname(path), SCHEMA_FILE).replaceAll(sep, '/');
  const text = JSON.stringify({ $schema, ...draft, timeZone, fulfillment, tax, notifications }, null, 2);
  await writeFile(path, `${text}\n`, { flag: 'wx' }).catch(({ code }: NodeJS.ErrnoException) => {
    throw code === 'EEXIST' ? alreadyThere(path) : new InputError(`${path} could not be written (${code}).`);
  });
  print(options, { file: path, merchantKey }, [
    `Wrote ${path}. It has free delivery and prices that include tax: edit "fulfillment" and "tax" to change that.`,
    `Buyers get receipts, and ${support.email} hears of each order: edit "notifications" to change that.`,
    `Next: chatshop merchant add ${path}${isPushed(catalog.source) ? ' --feed PRODUCTS.csv' : ''}`,
  ]);
}
