import { text } from 'node:stream/consumers';
import * as z from 'zod';
import type { GivenSecrets, WantedSecret } from '../../../functions/admin/merchants/secrets';
import { InputError } from '../../../functions/platform/errors';
import { isRecord, parseJson } from '../../../functions/platform/json';
import { withHiddenQuestions } from './prompts';

export interface SecretOptions {
  secretsStdin?: boolean;
  check: boolean;
}

type Values = Record<string, string>;

/** A prompt takes one line. */
const MANY_LINES = ['privateKey', 'serviceAccountKey'];

const stdinSchema = z.record(
  z.string(),
  z.union([z.string(), z.looseObject({}).transform((keyFile) => JSON.stringify(keyFile))]),
);

const nameOf = ({ owner, field }: WantedSecret): string =>
  `${owner}_${field.replace(/[A-Z]/g, '_$&')}`.toUpperCase();

const readStdin = async (): Promise<unknown> => parseJson(await text(process.stdin));

function parseValues(input: unknown, source: string): Partial<Values> {
  const { data } = stdinSchema.safeParse(input);
  if (!data) throw new InputError(`${source} must be one JSON object of text, such as {"PAYU_SALT": "…"}.`);
  // Not quoted back: a secret may have been put in a name's place.
  if (Object.keys(data).every((name) => /^(PAYU|CATALOG|STORE)_[A-Z_]+$/.test(name))) return data;
  throw new InputError('Each name on standard input must be like PAYU_SALT or CATALOG_ACCESS_TOKEN.');
}

function prompted(wanted: WantedSecret[]): Promise<Partial<Values>> {
  return withHiddenQuestions(async (ask) => {
    const answers: Partial<Values> = {};
    for (const secret of wanted.filter(({ field }) => !MANY_LINES.includes(field))) {
      answers[nameOf(secret)] = await ask(
        `${nameOf(secret)} (hidden${secret.required ? '' : ', Enter to skip'}):`,
      );
    }
    return answers;
  });
}

/** Standard input, when asked for, replaces the environment: two accounts' values must never be mixed. */
export async function collectSecrets(options: SecretOptions, wanted: WantedSecret[]): Promise<GivenSecrets> {
  const { secretsStdin } = options;
  let given = secretsStdin ? parseValues(await readStdin(), 'Standard input') : process.env;
  const absent = (): WantedSecret[] => wanted.filter((secret) => !given[nameOf(secret)]?.trim());
  // They may be left over from another merchant or account.
  const inherited = secretsStdin ? [] : wanted.filter((secret) => !absent().includes(secret));
  if (inherited.length > 0) console.error(`Taking ${inherited.map(nameOf).join(', ')} from the environment.`);
  const isIncomplete = absent().some(({ required }) => required) || absent().length === wanted.length;
  if (wanted.length > 0 && isIncomplete && process.stdin.isTTY && !secretsStdin)
    given = { ...given, ...(await prompted(absent())) };

  return chooseWanted(
    options,
    given,
    wanted,
    'Set them all in the environment, or pipe them all as JSON with --secrets-stdin.',
  );
}

/** Each merchant's own entry is checked when it is used, so that a bad one stops no other. */
export async function readSecretsByMerchant(): Promise<Map<string, unknown>> {
  const input = await readStdin();
  if (isRecord(input) && typeof input.PAYU_SALT !== 'string') return new Map(Object.entries(input));
  throw new InputError(
    'Standard input must be one JSON object keyed by merchantKey, such as {"acme": {"PAYU_SALT": "…"}}.',
  );
}

/** From one merchant's entry. The environment is never read, since its values would go to every merchant. */
export function pickSecrets(options: SecretOptions, entry: unknown, wanted: WantedSecret[]): GivenSecrets {
  const given = parseValues(entry ?? {}, 'Its entry on standard input');
  return chooseWanted(options, given, wanted, 'Pipe them under its key, with --secrets-stdin.');
}

function chooseWanted(
  { check }: SecretOptions,
  given: Partial<Values>,
  wanted: WantedSecret[],
  advice: string,
): GivenSecrets {
  const missing = wanted.filter((secret) => secret.required && !given[nameOf(secret)]?.trim());
  if (missing.length > 0)
    throw new InputError(
      `These secrets are missing, so nothing was changed: ${missing.map(nameOf).join(', ')}. ${advice}`,
    );
  const found: Record<WantedSecret['owner'], Values> = { payu: {}, catalog: {}, store: {} };
  for (const secret of wanted) {
    const value = given[nameOf(secret)];
    // A pasted salt often brings a space along, but a password may end in one.
    if (value?.trim()) found[secret.owner][secret.field] = secret.owner === 'payu' ? value.trim() : value;
  }
  return { ...found, skipCheck: !check };
}
