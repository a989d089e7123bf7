import { text } from 'node:stream/consumers';
import * as z from 'zod';
import type { GivenSecrets, WantedSecret } from '../../../functions/admin/merchants/secrets';
import { InputError } from '../../../functions/platform/errors';
import { parseJson } from '../../../functions/platform/json';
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

async function readStdin(): Promise<Partial<Values>> {
  const { data } = stdinSchema.safeParse(parseJson(await text(process.stdin)));
  if (!data)
    throw new InputError('Standard input must be one JSON object of text, such as {"PAYU_SALT": "…"}.');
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
export async function collectSecrets(
  { secretsStdin, check }: SecretOptions,
  wanted: WantedSecret[],
): Promise<GivenSecrets> {
  let given = secretsStdin ? await readStdin() : process.env;
  const absent = (): WantedSecret[] => wanted.filter((secret) => !given[nameOf(secret)]?.trim());
  // They may be left over from another merchant or account.
  const inherited = secretsStdin ? [] : wanted.filter((secret) => !absent().includes(secret));
  if (inherited.length > 0) console.error(`Taking ${inherited.map(nameOf).join(', ')} from the environment.`);
  const isIncomplete = absent().some(({ required }) => required) || absent().length === wanted.length;
  if (wanted.length > 0 && isIncomplete && process.stdin.isTTY && !secretsStdin)
    given = { ...given, ...(await prompted(absent())) };

  const missing = absent().filter(({ required }) => required);
  if (missing.length > 0) {
    throw new InputError(
      `These secrets are missing, so nothing was changed: ${missing.map(nameOf).join(', ')}. ` +
        'Set them all in the environment, or pipe them all as JSON with --secrets-stdin.',
    );
  }
  const found: Record<WantedSecret['owner'], Values> = { payu: {}, catalog: {}, store: {} };
  for (const secret of wanted) {
    const value = given[nameOf(secret)];
    // A pasted salt often brings a space along, but a password may end in one.
    if (value?.trim()) found[secret.owner][secret.field] = secret.owner === 'payu' ? value.trim() : value;
  }
  return { ...found, skipCheck: !check };
}
