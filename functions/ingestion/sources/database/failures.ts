import { InputError } from '../../../platform/errors';

/** Each engine's codes, and for the few failures that have none, its driver's words. */
const CAUSES: [RegExp, string][] = [
  [
    /CERT|self.signed|UNABLE_TO_VERIFY|unable to verify|altnames/,
    'Its certificate is not trusted, or is for another host. Give its authority as "certificate".',
  ],
  [/not support SSL|HANDSHAKE_NO_SSL_SUPPORT/, 'It does not offer TLS.'],
  [
    /\b(28P01|28000|ER_ACCESS_DENIED_ERROR|ELOGIN|AuthenticationFailed|UnrecognizedClientException|InvalidSignatureException)\b/,
    'Signing in failed. Check the user, the catalog secret, and that the server accepts this client.',
  ],
  [
    /\b(42501|ER_(TABLE|DB|COLUMN)ACCESS_DENIED_ERROR|Unauthorized|AccessDeniedException|229)\b/,
    'The user may not read that table.',
  ],
  [
    /\b(3D000|3F000|42P01|ER_BAD_DB_ERROR|ER_NO_SUCH_TABLE|ResourceNotFoundException)\b/,
    'The database or the table does not exist.',
  ],
  [/\b(25006|ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION)\b/, 'The view tries to write, which is not allowed.'],
  [
    /\b(57014|PROTOCOL_SEQUENCE_TIMEOUT|MaxTimeMSExpired)\b/,
    'A query took too long. Index the key, or lower "pageSize".',
  ],
  [
    /\b(ECONNREFUSED|ECONNRESET|ETIMEDOUT|ETIMEOUT|E\w+UNREACH|ESOCKET)\b|timeout|timed out/,
    'It could not be reached.',
  ],
];

interface DriverError extends Error {
  code?: string | number;
  /** MongoDB's name for its code. */
  codeName?: string;
  /** SQL Server's own code. */
  number?: number;
}

/** A driver's message can quote a row or a secret, so only its code is passed on. */
export function explainFailure(error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code, codeName, number, name, message } = Object(error) as DriverError;
  const shown = String(codeName ?? number ?? code ?? name).slice(0, 60);
  const cause = [`${shown} ${code === 'ESOCKET' ? message : code}`, message]
    .map((clues) => CAUSES.find(([pattern]) => pattern.test(clues))?.[1])
    .find(Boolean);
  return new InputError(`The database could not be read (${shown}).${cause ? ` ${cause}` : ''}`);
}
